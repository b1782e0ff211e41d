"""`pykustomize create`: start a kustomization in the working directory."""

from __future__ import annotations

from argparse import ArgumentParser

from pykustomize.cli.edit_flags import split_arguments
from pykustomize.cli.parsing import new_parser
from pykustomize.commands.edit.changes import create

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


def parser() -> ArgumentParser:
    command = new_parser(
        "pykustomize create",
        "Write a new kustomization.yaml in the working directory.",
        "pykustomize create --resources ../base --namespace prod\n"
        "pykustomize create --autodetect --recursive",
    )
    for option, (value, purpose) in _OPTIONS.items():
        command.add_argument(option, metavar=value, default="", help=purpose)
    for switch, purpose in _SWITCHES.items():
        command.add_argument(switch, action="store_true", help=purpose)
    return command


def run(arguments: list[str]) -> int:
    command = parser()
    flags, operands = split_arguments(command, arguments)
    create(**vars(command.parse_args(flags + operands)))
    return 0
