"""`pykustomize check`."""

from __future__ import annotations

from argparse import ArgumentParser

from pykustomize import __version__
from pykustomize.cli.build_flags import parse
from pykustomize.cli.many_roots import add_root_flags, run_of
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_failures, print_json, print_output, print_remarks
from pykustomize.commands.check import formats, manual
from pykustomize.commands.check.rules import RULES
from pykustomize.commands.check.running import check, chosen

FAILURE_STATUS = 2


def parser() -> ArgumentParser:
    rules = "\n".join(
        f"  {rule.name:20}{'(hint) ' if rule.is_hint else ''}{rule.summary}"
        for rule in RULES.values()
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
    add("--explain", metavar="RULE", choices=[*RULES, "all"], help="print a rule's manual")
    add_root_flags(parser)
    return parser


def run(arguments: list[str]) -> int:
    keywords = parse(parser(), arguments)
    if name := keywords["explain"]:
        print_output(manual.page() if name == "all" else manual.section(RULES[name]))
        return 0
    choice = chosen(keywords["select"], keywords["ignore"], with_hints=keywords["all"])
    with run_of(keywords) as run:
        findings = check(run, keywords["folders"] or ["."], keywords["recursive"], choice)
    print_remarks(run, keywords["quiet"])
    failures = [error for _, error in run.failures]
    match keywords["format"]:
        case "text":
            print_output(formats.as_text(findings))
        case "json" if findings or len(failures) < run.root_count:
            print_json([finding._asdict() for finding in findings])
        case "github":
            print_output(formats.as_github_commands(findings, failures))
        case "sarif":
            print_json(formats.as_sarif(findings, failures, choice.rules, __version__))
    print_failures(run)
    return FAILURE_STATUS if failures else int(bool(findings))
