"""Joins the parsers of several commands under one, for its help and for completion."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Mapping


def with_commands(parent: ArgumentParser, commands: Mapping[str, ArgumentParser]) -> ArgumentParser:
    """The first line of a command's description is its summary."""
    choices = parent.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in commands.items():
        choices.add_parser(
            name,
            help=(command.description or "").partition("\n")[0],
            parents=[command],
            add_help=False,
            description=command.description,
            epilog=command.epilog,
            formatter_class=command.formatter_class,
        )
    return parent
