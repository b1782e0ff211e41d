"""`pykustomize edit`: change the kustomization of the working directory."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pykustomize.cli.parsing import new_parser, without_booleans
from pykustomize.cli.printing import print_warnings
from pykustomize.edit import changes
from pykustomize.edit.file import open_kustomization
from pykustomize.engine.kustomization import BUILD_METADATA
from pykustomize.errors import InputError

_PROGRAM = "pykustomize edit"


class _Command(NamedTuple):
    change: Callable[..., None]
    operand: str
    """It ends in "..." if there may be several."""
    summary: str
    example: str
    details: str = ""
    switches: tuple[str, ...] = ()


_SWITCHES = {
    "-f --force": "replace a value that is there already",
    "--without-selector": "add to `labels`, which leaves selectors alone, not to `commonLabels`",
    "--include-templates": "with --without-selector, label pod templates too",
    "--no-verify": "add the paths as they are, whether or not they exist",
}
_BUILD_METADATA = f"The options are {', '.join(BUILD_METADATA)}."
_WILDCARDS = "A path may hold the wildcards *, ? and [a-z]."
_COMMANDS = {
    "set image": _Command(
        changes.set_images,
        "[NAME=]IMAGE[:TAG][@DIGEST]...",
        "Set the name, tag or digest of images.",
        "nginx:1.27 web=registry.example/web:2.0",
        "A * in place of the image, tag or digest keeps what the file has.",
    ),
    "set nameprefix": _Command(changes.set_name_prefix, "PREFIX", "Set namePrefix.", "prod-"),
    "set namespace": _Command(changes.set_namespace, "NAMESPACE", "Set namespace.", "prod"),
    "set namesuffix": _Command(changes.set_name_suffix, "SUFFIX", "Set nameSuffix.", "-- -v2"),
    "set replicas": _Command(
        changes.set_replicas, "NAME=COUNT...", "Set the replicas of workloads.", "web=3 worker=0"
    ),
    "add annotation": _Command(
        changes.add_annotations,
        "KEY:VALUE...",
        "Add to commonAnnotations.",
        "--force owner:payments",
        switches=("-f --force",),
    ),
    "add buildmetadata": _Command(
        changes.add_build_metadata,
        "OPTION[,OPTION]",
        "Add to buildMetadata.",
        "originAnnotations",
        _BUILD_METADATA,
    ),
    "add component": _Command(
        changes.add_components, "PATH...", "Add to components.", "../monitoring", _WILDCARDS
    ),
    "add label": _Command(
        changes.add_labels,
        "KEY:VALUE...",
        "Add to commonLabels, or to labels.",
        "--without-selector team:payments",
        switches=("-f --force", "--without-selector", "--include-templates"),
    ),
    "add resource": _Command(
        changes.add_resources,
        "PATH...",
        "Add to resources.",
        "service.yaml ../base",
        _WILDCARDS,
        switches=("--no-verify",),
    ),
    "remove buildmetadata": _Command(
        changes.remove_build_metadata,
        "OPTION[,OPTION]",
        "Remove from buildMetadata.",
        "originAnnotations",
        _BUILD_METADATA,
    ),
    "remove resource": _Command(
        changes.remove_resources, "PATH...", "Remove from resources.", "'old/*.yaml'", _WILDCARDS
    ),
}


def run(arguments: list[str]) -> int:
    name = " ".join(arguments[:2])
    if name not in _COMMANDS:
        _print_overview([word for word in arguments if word not in ("-h", "--help")])
        return 0
    operands, switches = _parse(name, arguments[2:])
    file = open_kustomization()
    _COMMANDS[name].change(file, *operands, **switches)
    file.save()
    print_warnings(file.warnings)
    return 0


def _print_overview(words: list[str]) -> None:
    """List the commands that start with some words."""
    names = [name for name in _COMMANDS if name.split()[: len(words)] == words]
    if not names:
        raise InputError(
            f"`edit {' '.join(words[:2])}` is not supported; "
            f"change the file by hand, or see `{_PROGRAM} --help`"
        )
    listing = "".join(f"\n  {name:22}{_COMMANDS[name].summary}" for name in names)
    parser = new_parser(
        _PROGRAM,
        f"Change the kustomization in the working directory.\n\ncommands:{listing}",
        f"{_PROGRAM} {names[0]} {_COMMANDS[names[0]].example}",
    )
    parser.usage = "%(prog)s COMMAND [-h] ..."
    parser.print_help()


def _parse(name: str, arguments: list[str]) -> tuple[list[str], dict[str, bool]]:
    command, program = _COMMANDS[name], f"{_PROGRAM} {name}"
    description = f"{command.summary} {command.details}".strip()
    parser = new_parser(program, description, f"{program} {command.example}")
    parser.usage = f"%(prog)s [options] [--] {command.operand}"
    for switch in command.switches:
        parser.add_argument(*switch.split(), action="store_true", help=_SWITCHES[switch])
    known = " ".join(command.switches).split()
    # Switches may stand between operands, which argparse cannot combine with `--`.
    end = [*arguments, "--"].index("--")
    switches, operands = parser.parse_known_args(without_booleans(arguments[:end], known))
    for operand in operands:
        if operand.startswith("-") and operand != "-":
            parser.error(f"unknown option {operand} (put -- before a value that starts with -)")
    operands += arguments[end + 1 :]
    if not operands or (len(operands) > 1 and not command.operand.endswith("...")):
        parser.error(f"expected {command.operand}, but got {len(operands)} arguments")
    return operands, vars(switches)
