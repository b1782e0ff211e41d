"""`pykustomize edit`: change the kustomization of the working directory."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser

from pykustomize.cli import edit_fix
from pykustomize.cli.edit_commands import GROUPS, Command
from pykustomize.cli.edit_flags import split_arguments
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_warnings
from pykustomize.cli.subcommands import with_commands
from pykustomize.commands.edit.file import open_kustomization

_PROGRAM = "pykustomize edit"


def parser() -> ArgumentParser:
    summary = "Change the kustomization in the working directory."
    return with_commands(
        new_parser(_PROGRAM, summary, _example("set", "image")),
        {verb: _group_parser(verb) for verb in GROUPS} | {"fix": edit_fix.parser()},
    )


def run(arguments: list[str]) -> int:
    verb, noun = [*arguments, "", ""][:2]
    if verb == "fix":
        return edit_fix.run(arguments[1:])
    if verb not in GROUPS or noun not in GROUPS[verb][1]:
        # This prints the help that is asked for, or says which word is no command.
        parser().parse_args([*arguments[:2], "--help"])
    command, own_parser = GROUPS[verb][1][noun], _command_parser(verb, noun)
    flags, operands = split_arguments(own_parser, arguments[2:])
    keywords = vars(own_parser.parse_args(flags))
    del keywords["unused"]
    _check_count(command, operands, own_parser)
    with open_kustomization() as file:
        command.change(file, *operands, **keywords)
        file.save()
    print_warnings(file.warnings)
    return 0


def _check_count(command: Command, operands: list[str], own_parser: ArgumentParser) -> None:
    wanted, given = int(bool(command.operand)), len(operands)
    if given < wanted or (given > wanted and not command.operand.endswith("...")):
        own_parser.error(f"expected {command.operand or 'only options'}, but got {given} arguments")


def _group_parser(verb: str) -> ArgumentParser:
    summary, commands = GROUPS[verb]
    first = next(iter(commands))
    group = new_parser(f"{_PROGRAM} {verb}", summary, _example(verb, first))
    return with_commands(group, {noun: _command_parser(verb, noun) for noun in commands})


def _command_parser(verb: str, noun: str) -> ArgumentParser:
    command = GROUPS[verb][1][noun]
    result = new_parser(f"{_PROGRAM} {verb} {noun}", command.description, _example(verb, noun))
    result.usage = "%(prog)s [options]" + (command.operand and f" [--] {command.operand}")
    for spellings, details in command.flags.items():
        result.add_argument(*spellings.split(), **details)
    result.add_argument("--stack-trace", dest="unused", action="store_true", help=SUPPRESS)
    if command.operand:
        # For the help and for completion. It is `split_arguments` that finds the operands.
        result.add_argument("unused", metavar=command.operand, nargs="*")
    return result


def _example(verb: str, noun: str) -> str:
    return f"{_PROGRAM} {verb} {noun} {GROUPS[verb][1][noun].example}"
