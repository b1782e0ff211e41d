"""The argument parser that every command starts from."""

from __future__ import annotations

import argparse
from typing import NoReturn

from pykustomize.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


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
