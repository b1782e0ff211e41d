"""`pykustomize helm`: the commands of Helm that need no cluster, with Helm's own output.

Each is a module with a `COMMAND`, imported only when it runs.
"""

from __future__ import annotations

from collections.abc import Collection
from importlib import import_module
from typing import TYPE_CHECKING

from pykustomize.cli.helm.arguments import Command, Group, parse, take_word
from pykustomize.cli.printing import print_output
from pykustomize.errors import InputError
from pykustomize.options import spelling_options

if TYPE_CHECKING:
    from argparse import ArgumentParser

_COMMANDS = ("template", "show", "pull", "dependency", "repo", "version")
_ALIASES = {
    "inspect": "show",
    "fetch": "pull",
    "dep": "dependency",
    "dependencies": "dependency",
    "ls": "list",
    "up": "update",
    "rm": "remove",
}
_NEEDS = {
    **dict.fromkeys(("install", "upgrade", "uninstall", "delete", "rollback", "test"), "a cluster"),
    **dict.fromkeys(("list", "status", "get", "history"), "a cluster"),
    "plugin": "Helm's plugins",
    "verify": "a keyring",
}
_OWN_NAMES = {"helm_kube_version": "kube_version", "helm_dependency_build": "dependency_update"}


def parser() -> ArgumentParser:
    from pykustomize.cli.helm.help import parser_of

    summary = "Render, show and fetch charts as helm 4.2.0 does, with no cluster."
    return parser_of(Group(summary, {name: _load(name) for name in _COMMANDS}), [])


def run(arguments: list[str]) -> int:
    word, arguments = take_word(arguments)
    if word == "help":
        word, arguments = take_word([*arguments, "--help"])
    if word is None:
        parse(arguments, ())
        print_output(parser().format_help())
        return 0
    words = [_known(word, _COMMANDS, "helm")]
    command = _load(words[0])
    if isinstance(command, Group):
        word, arguments = take_word(arguments)
        if word is not None:
            words.append(_known(word, command.commands, f"helm {words[0]}"))
            command = command.commands[words[1]]
    _run(command, words, arguments)
    return 0


def _run(command: Command | Group, words: list[str], arguments: list[str]) -> None:
    given = parse(arguments, command.flags if isinstance(command, Command) else ())
    if isinstance(command, Group) or given.is_on("help"):
        from pykustomize.cli.helm.help import parser_of

        print_output(parser_of(command, words).format_help())
    elif len(given.operands) not in command.operand_count:
        name = " ".join(["helm", *words])
        raise InputError(
            f'"{name}" takes {command.operands or "no arguments"}; see `{name} --help`'
        )
    else:
        with spelling_options(as_flags=True, **_OWN_NAMES):
            command.run(given)


def _known(word: str, names: Collection[str], parent: str) -> str:
    name = _ALIASES.get(word, word)
    if name in names:
        return name
    need = _NEEDS.get(name) if parent == "helm" else None
    cause = f"needs {need}, which pykustomize does not use" if need else "is not in pykustomize"
    raise InputError(f"`{parent} {word}` {cause}; its `{parent}` has {', '.join(names)}")


def _load(name: str) -> Command | Group:
    command: Command | Group = import_module(f"{__name__}.{name}").COMMAND
    return command
