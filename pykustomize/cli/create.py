"""`pykustomize create`: start a kustomization in the working directory."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.cli.parsing import new_parser, without_booleans
from pykustomize.edit.changes import create

_OPTIONS = {
    "--resources": ("PATH,...", "files, folders, patterns or URLs to list in resources"),
    "--namespace": ("NAMESPACE", "set namespace"),
    "--nameprefix": ("PREFIX", "set namePrefix"),
    "--namesuffix": ("SUFFIX", "set nameSuffix"),
    "--labels": ("KEY:VALUE,...", "set commonLabels"),
    "--annotations": ("KEY:VALUE,...", "set commonAnnotations"),
}
_SWITCHES = {
    "--autodetect": "list the files that hold Kubernetes objects",
    "--recursive": "with --autodetect, look in subfolders too",
}


def run(arguments: list[str]) -> int:
    parser = new_parser(
        "pykustomize create",
        "Write a new kustomization.yaml in the working directory.",
        "pykustomize create --resources ../base --namespace prod\n"
        "pykustomize create --autodetect --recursive",
    )
    for option, (value, purpose) in _OPTIONS.items():
        parser.add_argument(option, metavar=value, default="", help=purpose)
    for switch, purpose in _SWITCHES.items():
        parser.add_argument(switch, action="store_true", help=purpose)
    plain = without_booleans(list(_with_values_attached(arguments)), _SWITCHES)
    create(**vars(parser.parse_args(plain)))
    return 0


def _with_values_attached(arguments: list[str]) -> Iterator[str]:
    """argparse would take the value in `--namesuffix -v2` for an option."""
    remaining = iter(arguments)
    for argument in remaining:
        value = next(remaining, None) if argument in _OPTIONS else None
        yield argument if value is None else f"{argument}={value}"
