"""`pykustomize version`."""

from __future__ import annotations

import json
import platform

from pykustomize import __version__, yaml
from pykustomize.cli.arguments import Arguments, Command, Flag
from pykustomize.cli.printing import print_output
from pykustomize.errors import InputError
from pykustomize.options import KUSTOMIZE_VERSION

_GO_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386", "armv7l": "arm"}


def _run(given: Arguments) -> None:
    output = given.text("output")
    if output and given.is_on("short"):
        raise InputError("--short and --output do not go together")
    if output == "json":
        print_output(json.dumps(_fields(), indent=2) + "\n")
    elif output == "yaml":
        print_output("".join(yaml.write({key: value}) for key, value in _fields().items()))
    else:
        print_output(f"{KUSTOMIZE_VERSION} (pykustomize {__version__})\n")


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


COMMAND = Command(
    "Print the version of kustomize that is matched, then our own.\n"
    "Tools that run kustomize read the first of the two.",
    _run,
    (
        Flag("short", help="prints the same"),
        Flag("output", "json|yaml", "print kustomize's fields", "o", ("json", "yaml")),
    ),
    example="-o json",
)
