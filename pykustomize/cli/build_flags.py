"""The flags that the commands which build share. They all follow from `options.OPTIONS`."""

from __future__ import annotations

import os
import sys
from collections.abc import Container
from typing import TYPE_CHECKING, Any

from pykustomize.base.option_kinds import Choice, Option, Switch, Text, Texts, checked_choice
from pykustomize.cli.printing import print_note
from pykustomize.options import GO_BOOLEANS, OPTIONS, flag_of, variable_of

if TYPE_CHECKING:
    from argparse import ArgumentParser

_NAMES_BY_FLAG = {
    flag_of(name): name for name, option in OPTIONS.items() if option.help is not None
}
# These are about container functions or Go itself, so a build that succeeds is the same without.
_UNUSED_SWITCHES = ("--as-current-user", "--network", "--stack-trace")
_UNUSED_OPTIONS = ("--mount", "--network-name")


def add_build_flags(parser: ArgumentParser) -> None:
    from argparse import SUPPRESS

    group = parser.add_argument_group("flags of a build")
    for flag, name in _NAMES_BY_FLAG.items():
        option = OPTIONS[name]
        variable = f" [${variable_of(name)}]" if option.from_environment else ""
        purpose = f"{option.help}{variable}" if option.help else SUPPRESS
        flags = [option.short, flag] if option.short else [flag]
        group.add_argument(*flags, default=SUPPRESS, help=purpose, **_how_to_read(option))
    hidden: dict[str, Any] = {"dest": "unused", "default": SUPPRESS, "help": SUPPRESS}
    group.add_argument(*_UNUSED_SWITCHES, action="store_true", **hidden)
    group.add_argument(*_UNUSED_OPTIONS, **hidden)


def _how_to_read(option: Option) -> dict[str, Any]:
    if isinstance(option, Switch):
        return {"action": "store_true"}
    if isinstance(option, Choice):
        return {"choices": option.choices}
    return {"action": "append" if isinstance(option, Texts) else "store", "metavar": option.metavar}


def parse(parser: ArgumentParser, arguments: list[str]) -> dict[str, Any]:
    """Return the arguments by name. Flags may stand between folders."""
    from pykustomize.cli.parsing import switches_of, without_booleans

    plain = without_booleans(arguments, switches_of(parser))
    keywords = vars(parser.parse_intermixed_args(plain))
    keywords.pop("unused", None)
    return _from_surroundings(arguments) | keywords


def take_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Return the options of a build that are among the parsed arguments."""
    return {name: keywords[name] for name in OPTIONS if name in keywords}


def parse_usual(arguments: list[str]) -> dict[str, Any] | None:
    """Read one folder and flags that take at most one value, or return None for anything more.

    Setting up argparse would take a tenth of the time of a small build.
    """
    keywords: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        name = _NAMES_BY_FLAG.get(flag, "")
        option = OPTIONS.get(name)
        if isinstance(option, Switch) and not equals:
            keywords[name] = True
        elif isinstance(option, Text | Choice):
            value = keywords[name] = value if equals else next(words, "-")
            if value.startswith("-") or (
                isinstance(option, Choice) and value not in option.choices
            ):
                return None
        elif word.startswith("-") or "folders" in keywords:
            return None
        else:
            keywords["folders"] = [word]
    return _from_surroundings(arguments) | keywords


def from_environment(given_flags: Container[str] = ()) -> dict[str, Any]:
    """Return the options that variables give. A flag beats a variable."""
    return {
        name: _read_variable(variable_of(name), option)
        for name, option in OPTIONS.items()
        if option.from_environment
        and os.environ.get(variable_of(name))
        and flag_of(name) not in given_flags
    }


def _from_surroundings(arguments: list[str]) -> dict[str, Any]:
    """Return the options that the environment and the terminal give."""
    keywords = from_environment({argument.partition("=")[0] for argument in arguments})
    if os.environ.get("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL") == "on":
        keywords["enable_managedby_label"] = True
    if sys.stderr and sys.stderr.isatty():
        keywords["progress"] = print_note
    return keywords


def _read_variable(variable: str, option: Option) -> Any:
    text = os.environ[variable]
    if not isinstance(option, Switch):
        return option.checked(variable, text)
    truths = GO_BOOLEANS | {"yes": True, "on": True, "no": False, "off": False}
    choices = ("1", "true", "yes", "on", "0", "false", "no", "off")
    return truths[checked_choice(variable, text.lower(), choices)]
