"""The argument parser that every command starts from."""

from __future__ import annotations

import argparse
from collections.abc import Container
from typing import NoReturn

from pykustomize.cli.printing import print_output
from pykustomize.errors import InputError
from pykustomize.options import GO_BOOLEANS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")

    def print_help(self, file: object = None) -> None:
        print_output(self.format_help())


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # A fixed width spares every run the import of shutil, which would measure the terminal.
        super().__init__(prog, max_help_position=30, width=96)


def new_parser(prog: str, description: str, example: str) -> argparse.ArgumentParser:
    lines = "\n".join(f"  {line}" for line in example.splitlines())
    return _Parser(
        prog,
        description=description,
        epilog=f"example:\n{lines}",
        formatter_class=_Formatter,
        allow_abbrev=False,
    )


def switches_of(parser: argparse.ArgumentParser) -> set[str]:
    return {
        flag for action in parser._actions if action.nargs == 0 for flag in action.option_strings
    }


def without_booleans(arguments: list[str], switches: Container[str]) -> list[str]:
    """Rewrite switches that are given a value, such as `--enable-helm=true`, as Go allows."""
    plain: list[str] = []
    for argument in arguments:
        flag, _, value = argument.partition("=")
        if flag not in switches or value not in GO_BOOLEANS:
            plain.append(argument)
        elif GO_BOOLEANS[value]:
            plain.append(flag)
        else:
            plain = [earlier for earlier in plain if earlier != flag]
    return plain
