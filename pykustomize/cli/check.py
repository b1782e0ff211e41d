"""`pykustomize check`."""

from __future__ import annotations

import os
import sys

from pykustomize import __version__
from pykustomize.base.reports import Omission
from pykustomize.cli.arguments import ANY_NUMBER, Arguments, Command, Flag
from pykustomize.cli.build_flags import command_flags, run_of
from pykustomize.cli.printing import (
    print_failures,
    print_json,
    print_output,
    print_remarks,
    print_warnings,
)
from pykustomize.commands.check import formats, manual
from pykustomize.commands.check.rules import BUILD_FAILED, RULES
from pykustomize.commands.check.running import check, chosen

_FAILED = 2


def _run(given: Arguments) -> int:
    if name := given.text("explain"):
        print_output(manual.page() if name == "all" else manual.section(RULES[name]))
        return 0
    with run_of("check", given) as run:
        findings = check(run)
    print_remarks(run)
    omissions = [each for each in run.remarks.warnings if isinstance(each, Omission)]
    if run.keywords["quiet"]:
        print_warnings(omissions)
    others = [each for each in findings if each.rule != BUILD_FAILED.name]
    match run.keywords["format"]:
        case "text":
            print_output(formats.as_text(others if _errors_join_the_output() else findings))
        case "json" if findings or not run.failures or len(run.failures) < run.root_count:
            print_json([finding._asdict() for finding in findings])
        case "github":
            print_output(
                formats.as_github_commands(formats.annotations_for(run, others), omissions)
            )
        case "sarif":
            annotations = formats.annotations_for(run, others)
            print_json(formats.as_sarif(annotations, omissions, chosen(run).rules, __version__))
    print_failures(run)
    return _FAILED if run.failures else int(bool(findings))


def _errors_join_the_output() -> bool:
    """They do on a terminal, where a failure would otherwise stand twice."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (AttributeError, OSError):  # A stream is closed, or is no file.
        return False


COMMAND = Command(
    "Find what kustomize and Helm get wrong in silence, and what the cluster would refuse.\n"
    "Exits 0 when clean, 1 with findings, 2 when a build fails.\n\nrules:\n" + manual.index(),
    _run,
    [
        Flag("explain", "RULE", "print a rule's page of the manual", choices=[*RULES, "all"]),
        *command_flags("check"),
    ],
    "[DIR...]",
    ANY_NUMBER,
    example="--enable-helm tenants/a tenants/b\n--base origin/main --follow clusters/prod",
    failure_status=_FAILED,
)
