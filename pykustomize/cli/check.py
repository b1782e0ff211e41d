"""`pykustomize check`."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial

from pykustomize import __version__
from pykustomize.cli.build_flags import parse
from pykustomize.cli.many_roots import add_root_flags, run_on_roots
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_json, print_output
from pykustomize.commands.building import Remarks
from pykustomize.commands.check import formats
from pykustomize.commands.check.builds import Examination, Run
from pykustomize.commands.check.examining import conclude, examine, folders_listed
from pykustomize.commands.check.rule import Rule
from pykustomize.commands.check.rules import RULES, chosen_rules
from pykustomize.kustomize.batch.roots import Root
from pykustomize.kustomize.session import Session

FAILURE_STATUS = 2


def parser() -> ArgumentParser:
    rules = "\n".join(
        f"  {rule.name:20}{'(hint) ' * rule.is_hint}{rule.summary}" for rule in RULES.values()
    )
    parser = new_parser(
        "pykustomize check",
        "Find what kustomize and Helm get wrong in silence. Exits 0 when clean, 1 with findings,\n"
        f"2 when a build fails.\n\nrules:\n{rules}",
        "pykustomize check --enable-helm --ignore unused-patch tenants/a tenants/b",
    )
    add = parser.add_argument
    add("--format", choices=("text", "json", "github", "sarif"), default="text")
    add("--all", action="store_true", help="show the hints too")
    for flag, effect in (("--select", "run only this rule"), ("--ignore", "leave out a rule")):
        help_text = f"{effect}; may be repeated"
        add(flag, metavar="RULE", action="append", choices=RULES, default=[], help=help_text)
    add_root_flags(parser)
    return parser


def run(arguments: list[str]) -> int:
    keywords = parse(parser(), arguments)
    rules = chosen_rules(keywords["select"], keywords["ignore"], with_hints=keywords["all"])
    is_one_cluster = not (keywords["recursive"] or keywords.get("follow"))
    outcome = run_on_roots(keywords, partial(_examine, rules))
    failed = folders_listed(root.target for root in outcome.failures if root not in outcome.done)
    findings = conclude(rules, Run(list(outcome.done.values()), is_one_cluster, failed))
    failures = [
        failure
        for root, error in outcome.failures.items()
        for failure in (outcome.done[root].remarks.failures if root in outcome.done else [error])
    ]
    match keywords["format"]:
        case "text":
            print_output(formats.as_text(findings))
        case "json" if outcome.done:
            print_json([finding._asdict() for finding in findings])
        case "github":
            print_output(formats.as_github_commands(findings, failures))
        case "sarif":
            print_json(formats.as_sarif(findings, failures, rules, __version__))
    outcome.print_failures()
    return FAILURE_STATUS if failures else int(bool(findings))


def _examine(
    rules: Sequence[type[Rule]], session: Session, root: Root
) -> tuple[Examination, Remarks]:
    examination = examine(rules, session, root.target, root.name)
    return examination, examination.remarks
