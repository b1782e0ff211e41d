"""`pykustomize check`."""

from __future__ import annotations

from pykustomize.api import check
from pykustomize.audit.findings import RULES
from pykustomize.cli.build_flags import add_build_flags, parse
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_error, print_json, print_output
from pykustomize.errors import BuildError
from pykustomize.reports import Finding


def run(arguments: list[str]) -> int:
    parser = new_parser(
        "pykustomize check",
        "Find references to the wrong namespace, objects that several folders make, and\n"
        "settings that do nothing. Exits 0 when clean, 1 with findings, 2 when a build fails.",
        "pykustomize check --enable-helm --ignore unused-patch tenants/a tenants/b",
    )
    parser.add_argument("targets", metavar="DIR", nargs="*", help="folders or git URLs")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--ignore",
        metavar="RULE",
        action="append",
        choices=RULES,
        default=[],
        help=f"leave out a rule: {', '.join(RULES)}",
    )
    add_build_flags(parser)
    try:
        keywords = parse(parser, arguments, intermixed=True)
        as_json = keywords.pop("format") == "json"
        findings = check(*keywords.pop("targets"), **keywords)
        if as_json:
            print_json(findings)
        else:
            print_output("".join(map(_describe, findings)))
    except BuildError as error:
        print_error(error)
        return 2
    return 1 if findings else 0


def _describe(finding: Finding) -> str:
    place = finding.file if finding.line is None else f"{finding.file}:{finding.line}"
    subject = ", ".join(filter(None, (finding.object, finding.field)))
    return f"{place}: {subject} [{finding.rule}]\n  {finding.message}\n  to do: {finding.advice}\n"
