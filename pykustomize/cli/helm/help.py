"""Describes the commands to argparse, which prints their help and serves completion."""

from __future__ import annotations

from argparse import ArgumentParser

from pykustomize.cli.helm.arguments import GLOBAL_FLAGS, Command, Group
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.subcommands import with_commands


def parser_of(command: Command | Group, words: list[str]) -> ArgumentParser:
    name = " ".join(["pykustomize helm", *words])
    parser = new_parser(name, command.summary, _example(command, name))
    if isinstance(command, Group):
        inner = command.commands.items()
        return with_commands(parser, {w: parser_of(each, [*words, w]) for w, each in inner})
    if command.operands:
        parser.usage = f"%(prog)s {command.operands} [flags]"
        parser.add_argument(
            "operands", nargs="*", metavar=command.operands.split()[-1].strip("[].")
        )
    for title, flags in (("flags", command.flags), ("flags of every command", GLOBAL_FLAGS)):
        group = parser.add_argument_group(title)
        for flag in (flag for flag in flags if flag.help):
            names = [f"-{flag.short}", f"--{flag.name}"] if flag.short else [f"--{flag.name}"]
            if flag.metavar:
                group.add_argument(*names, action="append", metavar=flag.metavar, help=flag.help)
            else:
                group.add_argument(*names, action="store_true", help=flag.help)
    return parser


def _example(command: Command | Group, name: str) -> str:
    if isinstance(command, Command):
        return f"{name} {command.example}".rstrip()
    word, first = next(iter(command.commands.items()))
    return _example(first, f"{name} {word}")
