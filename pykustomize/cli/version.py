"""`pykustomize version`."""

from __future__ import annotations

from pykustomize import __version__
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_output
from pykustomize.options import KUSTOMIZE_VERSION


def run(arguments: list[str]) -> int:
    parser = new_parser(
        "pykustomize version",
        "Print the version of kustomize that is matched, then our own.\n"
        "Tools that run kustomize read the first of the two.",
        "pykustomize version --short",
    )
    parser.add_argument("--short", action="store_true", help="prints the same")
    parser.parse_args(arguments)
    print_output(f"{KUSTOMIZE_VERSION} (pykustomize {__version__})\n")
    return 0
