"""`pykustomize check`."""

from __future__ import annotations

from argparse import ArgumentParser

from pykustomize.audit.findings import RULES, Examination, conclude, examine
from pykustomize.batch.roots import Root
from pykustomize.building import Remarks
from pykustomize.cli.build_flags import parse
from pykustomize.cli.many_roots import add_root_flags, run_on_roots
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_json, print_output
from pykustomize.engine.session import Session
from pykustomize.reports import Finding

FAILURE_STATUS = 2


def parser() -> ArgumentParser:
    parser = new_parser(
        "pykustomize check",
        "Find references to the wrong namespace, objects that several folders make, and\n"
        "settings that do nothing. Exits 0 when clean, 1 with findings, 2 when a build fails.",
        "pykustomize check --enable-helm --ignore unused-patch tenants/a tenants/b",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--ignore",
        metavar="RULE",
        action="append",
        choices=RULES,
        default=[],
        help=f"leave out a rule: {', '.join(RULES)}",
    )
    add_root_flags(parser)
    return parser


def run(arguments: list[str]) -> int:
    keywords = parse(parser(), arguments)
    outcome = run_on_roots(keywords, _examine)
    findings = conclude(list(outcome.done.values()), keywords["recursive"])
    findings = [finding for finding in findings if finding.rule not in keywords["ignore"]]
    if keywords["format"] == "text":
        print_output("".join(map(_describe, findings)))
    elif outcome.done:
        print_json([finding._asdict() for finding in findings])
    outcome.print_failures()
    return FAILURE_STATUS if outcome.failures else int(bool(findings))


def _examine(session: Session, root: Root) -> tuple[Examination, Remarks]:
    examination = examine(session, root.target, root.name)
    return examination, examination.remarks


def _describe(finding: Finding) -> str:
    place = finding.file if finding.line is None else f"{finding.file}:{finding.line}"
    subject = ", ".join(filter(None, (finding.object, finding.field)))
    return f"{place}: {subject} [{finding.rule}]\n  {finding.message}\n  to do: {finding.advice}\n"
