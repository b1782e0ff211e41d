"""Helm's commands and flags as data, and a reader for them.

argparse cannot read flags as Go does: there a value may start with a dash, a switch takes `=false`,
and a flag may stand before its command.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pykustomize.errors import InputError
from pykustomize.options import GO_BOOLEANS


class Flag(NamedTuple):
    """A flag with no `metavar` is a switch. One with no `help` is hidden."""

    name: str
    metavar: str = ""
    help: str = ""
    short: str = ""
    bare_value: str = ""
    """The value of a flag that may stand alone. Any other value follows an `=`."""
    needs: str = ""
    """What the flag would need that we do not have. It is refused."""


def accepted(switches: str = "", with_values: str = "") -> list[Flag]:
    """Return flags that change nothing without a cluster."""
    return [*map(Flag, switches.split()), *(Flag(name, "VALUE") for name in with_values.split())]


GLOBAL_FLAGS = (
    Flag("help", short="h"),
    Flag("namespace", "NS", "the release's namespace [$HELM_NAMESPACE]", "n"),
    Flag("debug", help="print a template's output even if it is not valid YAML [$HELM_DEBUG]"),
    Flag("kubeconfig", "FILE", "read for its context's namespace only [$KUBECONFIG]"),
    Flag("kube-context", "NAME", "that context [$HELM_KUBECONTEXT]"),
    Flag("repository-config", "FILE", "Helm's repositories.yaml [$HELM_REPOSITORY_CONFIG]"),
    Flag("repository-cache", "DIR", "where indexes are saved [$HELM_REPOSITORY_CACHE]"),
    Flag("registry-config", "FILE", "logins for registries [$HELM_REGISTRY_CONFIG]"),
    *accepted(
        "kube-insecure-skip-tls-verify",
        "burst-limit color colour content-cache kube-apiserver kube-as-group kube-as-user "
        "kube-ca-file kube-tls-server-name kube-token qps",
    ),
)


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


ONE, ONE_OR_MORE, ANY_NUMBER = range(1, 2), range(1, sys.maxsize), range(sys.maxsize)


class Command(NamedTuple):
    summary: str
    run: Callable[[Arguments], None]
    flags: Sequence[Flag] = ()
    operands: str = ""
    operand_count: range = range(1)
    example: str = ""


class Group(NamedTuple):
    summary: str
    commands: Mapping[str, "Command | Group"]


def take_word(arguments: list[str]) -> tuple[str | None, list[str]]:
    """Return the first word that is neither a flag nor its value, and all the other arguments."""
    switches = {f"--{flag.name}" for flag in GLOBAL_FLAGS if not flag.metavar} | {"-h"}
    is_value = False
    for index, word in enumerate(arguments):
        if not is_value and not word.startswith("-"):
            return word, arguments[:index] + arguments[index + 1 :]
        lacks_value = "=" not in word and (word.startswith("--") or len(word) == 2)
        is_value = not is_value and lacks_value and word not in switches
    return None, arguments


def parse(arguments: list[str], own_flags: Sequence[Flag]) -> Arguments:
    known = (*GLOBAL_FLAGS, *own_flags)
    flags = {f"--{f.name}": f for f in known} | {f"-{f.short}": f for f in known if f.short}
    given, words = Arguments(), iter(arguments)
    for word in words:
        if word == "--":
            given.operands += words
        elif word == "-" or not word.startswith("-"):
            given.operands.append(word)
        else:
            for flag, attached in _flags_in(word, flags):
                given.flags.append((flag.name, _value(flag, attached, words)))
    return given


def _flags_in(word: str, flags: Mapping[str, Flag]) -> Iterator[tuple[Flag, str | None]]:
    """Yield the flags in `--name=value`, `-f=value`, `-fvalue` or `-gs`, each with its value."""
    end = len(word.partition("=")[0]) if word.startswith("--") else 2
    name, rest = word[:end], word[end:]
    if name not in flags:
        raise InputError(f"unknown flag: {name}")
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
    return value
