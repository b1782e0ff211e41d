"""Commands and flags as data, and the one reader of them.

It reads as Go's programs do, which argparse cannot: a value may start with a dash, a switch takes
`=false`, and a flag may stand before its command. It also starts far sooner.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from pykustomize.base.option_kinds import checked_choice
from pykustomize.base.tuples import NamedTuple
from pykustomize.base.wording import nearest
from pykustomize.cli.printing import print_output
from pykustomize.errors import InputError
from pykustomize.options import GO_BOOLEANS


class Flag(NamedTuple):
    """A flag with no `metavar` is a switch. One with no `help` is hidden."""

    name: str
    metavar: str = ""
    help: str = ""
    short: str = ""
    choices: Sequence[str] = ()
    is_repeated: bool = False
    keyword: str = ""
    """Its name in Python, where that is not `name` with underscores."""
    bare_value: str = ""
    """The value of a flag that may stand alone. Any other value follows an `=`."""
    needs: str = ""
    """What the flag would need that we do not have. It is refused."""


_HELP = Flag("help", short="h")


class Arguments:
    def __init__(self) -> None:
        self.operands: list[str] = []
        self.flags: list[tuple[str, str]] = []

    def texts(self, name: str) -> list[str]:
        return [value for flag, value in self.flags if flag == name]

    def text(self, name: str, default: str = "") -> str:
        return [default, *self.texts(name)][-1]

    def is_on(self, name: str) -> bool:
        return GO_BOOLEANS[self.text(name, "false")]

    def items(self, name: str) -> list[str]:
        """Return the values of a flag that takes a list, which Go reads as a line of CSV."""
        import csv

        try:
            return [item for row in csv.reader(self.texts(name), strict=True) for item in row]
        except csv.Error:
            raise InputError(f"--{name} has a stray quote or line break") from None

    def keywords(self, flags: Sequence[Flag]) -> dict[str, Any]:
        """Return the value of each of these flags. One that was not given is empty, or False."""
        return {flag.keyword or flag.name.replace("-", "_"): self._value(flag) for flag in flags}

    def _value(self, flag: Flag) -> Any:
        if flag.is_repeated:
            return self.texts(flag.name)
        return self.text(flag.name) if flag.metavar else self.is_on(flag.name)


NONE, ONE = range(1), range(1, 2)
ONE_OR_MORE, ANY_NUMBER = range(1, sys.maxsize), range(sys.maxsize)


class Command(NamedTuple):
    description: str
    """Its first line is the summary."""
    run: Callable[[Arguments], int | None]
    """It returns the exit status, where that may not be 0."""
    flags: Sequence[Flag] = ()
    operands: str = ""
    operand_count: range = NONE
    example: str = ""
    """What follows the command's name, a line for each example."""
    failure_status: int = 1


class Group(NamedTuple):
    description: str
    commands: Mapping[str, "Command | Group"]
    flags: Sequence[Flag] = ()
    """Those of every command in it."""
    aliases: Mapping[str, str] = MappingProxyType({})


def dispatch(
    command: Command | Group, name: str, arguments: list[str], shared: Sequence[Flag] = ()
) -> int:
    """Run a command, or the one of a group that the arguments name. `name` is how it is typed."""
    flags = (*command.flags, *shared)
    if isinstance(command, Group):
        word, rest = take_word(arguments, flags)
        if word is not None:
            word = command.aliases.get(word, word)
            if word not in command.commands:
                known = ", ".join(command.commands)
                raise InputError(f"`{name} {word}` is not in pykustomize; its `{name}` has {known}")
            return dispatch(command.commands[word], f"{name} {word}", rest, flags)
    given = _parse(arguments, flags, name)
    if isinstance(command, Group) or given.is_on("help"):
        from pykustomize.cli.help import parser_of

        print_output(parser_of(command, name, shared).format_help())
        return 0
    if len(given.operands) not in command.operand_count:
        wanted = command.operands or "no arguments"
        raise InputError(f'"{name}" takes {wanted}; see `pykustomize {name} --help`')
    return command.run(given) or 0


def take_word(arguments: list[str], flags: Sequence[Flag]) -> tuple[str | None, list[str]]:
    """Return the first word that is neither a flag nor its value, and all the other arguments."""
    switches = {typed for typed, flag in _by_spelling(flags).items() if not flag.metavar}
    is_value = False
    for index, word in enumerate(arguments):
        if not is_value and not word.startswith("-"):
            return word, arguments[:index] + arguments[index + 1 :]
        lacks_value = "=" not in word and (word.startswith("--") or len(word) == 2)
        is_value = not is_value and lacks_value and word not in switches
    return None, arguments


def _by_spelling(flags: Sequence[Flag]) -> dict[str, Flag]:
    known = (_HELP, *flags)
    return {f"--{f.name}": f for f in known} | {f"-{f.short}": f for f in known if f.short}


def _parse(arguments: list[str], flags: Sequence[Flag], name: str) -> Arguments:
    given, words, known = Arguments(), iter(arguments), _by_spelling(flags)
    try:
        for word in words:
            if word == "--":
                given.operands += words
            elif word == "-" or not word.startswith("-"):
                given.operands.append(word)
            else:
                for flag, attached in _flags_in(word, known):
                    given.flags.append((flag.name, _value(flag, attached, words)))
    except InputError as error:
        raise InputError(f"{error.message}; see `pykustomize {name} --help`") from None
    return given


def _flags_in(word: str, flags: Mapping[str, Flag]) -> Iterator[tuple[Flag, str | None]]:
    """Yield the flags in `--name=value`, `-f=value`, `-fvalue` or `-gs`, each with its value."""
    end = len(word.partition("=")[0]) if word.startswith("--") else 2
    name, rest = word[:end], word[end:]
    if name not in flags:
        hint = "put -- before a value that starts with -"
        for meant in nearest(name, flags, likeness=0.7) if name.startswith("--") else ():
            hint = f"the nearest is {meant}"
        raise InputError(f"unknown flag: {name} ({hint})")
    if rest.startswith("="):
        yield flags[name], rest[1:]
    elif flags[name].metavar or not rest:
        yield flags[name], rest or None
    else:
        yield flags[name], None
        yield from _flags_in(f"-{rest}", flags)


def _value(flag: Flag, value: str | None, following: Iterator[str]) -> str:
    if value is None:
        value = (flag.bare_value or next(following, None)) if flag.metavar else "true"
    if value is None:
        raise InputError(f"flag needs an argument: --{flag.name}")
    if not flag.metavar and value not in GO_BOOLEANS:
        raise InputError(f"--{flag.name} takes true or false, or no value")
    if flag.needs and (value if flag.metavar else GO_BOOLEANS[value]):
        raise InputError(f"--{flag.name} needs {flag.needs}, which pykustomize does not use")
    return (
        checked_choice(f"--{flag.name}", value, flag.choices) if flag.choices and value else value
    )
