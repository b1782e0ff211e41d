"""Reads the arguments of `edit` and `create` as kustomize does, where argparse would not."""

from __future__ import annotations

from argparse import ArgumentParser

from pykustomize.cli.parsing import switches_of, without_booleans


def split_arguments(parser: ArgumentParser, arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return the flags, in a form that argparse takes, and the operands.

    Flags may stand between operands, and a flag's value may start with a dash: `--namesuffix -v2`.
    """
    switches = switches_of(parser)
    flags: list[str] = []
    operands: list[str] = []
    words = iter(arguments)
    for word in words:
        flag = word.partition("=")[0]
        if word == "--":
            operands += words
        elif word == "-" or not word.startswith("-"):
            operands.append(word)
        elif flag not in parser._option_string_actions:
            parser.error(f"unknown option {flag} (put -- before a value that starts with -)")
        elif word == flag and flag not in switches and (value := next(words, None)) is not None:
            flags.append(f"{flag}={value}")
        else:
            flags.append(word)
    return without_booleans(flags, switches), operands
