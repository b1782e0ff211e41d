"""Describes the commands to argparse, which prints their help and serves completion."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import Any

from pykustomize.cli.arguments import Command, Flag, Group

_FORMATTER: Any = partial(RawDescriptionHelpFormatter, max_help_position=30, width=96)


def parser_of(command: Command | Group, name: str, shared: Sequence[Flag] = ()) -> ArgumentParser:
    parser = ArgumentParser(f"pykustomize {name}".rstrip(), formatter_class=_FORMATTER)
    _describe(parser, command, shared)
    return parser


def _describe(parser: ArgumentParser, command: Command | Group, shared: Sequence[Flag]) -> None:
    parser.description = command.description
    parser.epilog = "\n  ".join(["example:", *_examples(command, parser.prog)])
    if isinstance(command, Group):
        choices = parser.add_subparsers(title="commands", metavar="COMMAND", prog=parser.prog)
        for word, inner in command.commands.items():
            summary = inner.description.partition("\n")[0]
            own = choices.add_parser(word, help=summary, formatter_class=_FORMATTER)
            _describe(own, inner, (*command.flags, *shared))
        return
    parser.usage = " ".join(filter(None, ("%(prog)s", command.operands, "[flags]")))
    if command.operands:
        parser.add_argument("operands", nargs="*", metavar=command.operands)
    for title, flags in (("flags", command.flags), ("flags of every command", shared)):
        group = parser.add_argument_group(title)
        for flag in (flag for flag in flags if flag.help):
            names = [f"-{flag.short}", f"--{flag.name}"] if flag.short else [f"--{flag.name}"]
            text = f"{flag.help}; may be repeated" if flag.is_repeated else flag.help
            how: dict[str, Any] = {"action": "store_true"}
            if flag.metavar:
                how = {"action": "append", "metavar": flag.metavar, "choices": flag.choices or None}
            group.add_argument(*names, help=text, **how)


def _examples(command: Command | Group, name: str) -> list[str]:
    if isinstance(command, Command):
        return [f"{name} {line}".rstrip() for line in command.example.split("\n")]
    word, first = next(iter(command.commands.items()))
    return _examples(first, f"{name} {word}")
