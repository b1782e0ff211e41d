"""`pykustomize version`."""

from __future__ import annotations

import json
import platform
from argparse import ArgumentParser

from pykustomize import __version__, yaml
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_output
from pykustomize.options import KUSTOMIZE_VERSION

_GO_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386", "armv7l": "arm"}


def parser() -> ArgumentParser:
    command = new_parser(
        "pykustomize version",
        "Print the version of kustomize that is matched, then our own.\n"
        "Tools that run kustomize read the first of the two.",
        "pykustomize version -o json",
    )
    forms = command.add_mutually_exclusive_group()
    forms.add_argument("--short", action="store_true", help="prints the same")
    forms.add_argument("-o", "--output", choices=("json", "yaml"), help="print kustomize's fields")
    return command


def run(arguments: list[str]) -> int:
    output = parser().parse_args(arguments).output
    if output == "json":
        print_output(json.dumps(_fields(), indent=2) + "\n")
    elif output == "yaml":
        print_output("".join(yaml.write({key: value}) for key, value in _fields().items()))
    else:
        print_output(f"{KUSTOMIZE_VERSION} (pykustomize {__version__})\n")
    return 0


def _fields() -> dict[str, str]:
    """kustomize's fields in its order, then ours. It too says "unknown" for what it lacks."""
    machine = platform.machine().lower()
    return {
        "version": KUSTOMIZE_VERSION,
        "gitCommit": "unknown",
        "buildDate": "unknown",
        "goOs": platform.system().lower(),
        "goArch": _GO_ARCHITECTURES.get(machine, machine),
        "goVersion": "unknown",
        "pykustomizeVersion": __version__,
    }
