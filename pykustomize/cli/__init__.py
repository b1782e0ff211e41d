"""The command. Each subcommand is a module with `run(arguments)`, imported only when it runs."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

from pykustomize import __version__
from pykustomize.cli.printing import print_error, print_output
from pykustomize.errors import BuildError, InputError

_COMMANDS = {
    "build": "print the resources of a kustomization",
    "releases": "list the Helm releases in a build, and their namespaces",
    "check": "find wrong namespaces, clashing objects and settings that do nothing",
    "edit": "change the kustomization in the working folder",
    "create": "write a new kustomization in the working folder",
    "version": "print the version of kustomize that is matched, then our own",
}
_ALIASES = {"init": "create"}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main() -> NoReturn:
    # A build makes millions of objects and next to no cycles. Collecting them as it runs, and
    # freeing them one by one as it exits, would be wasted time. All output is flushed by then.
    gc.disable()
    os._exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except BuildError as error:
        print_error(error)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        print_error(BuildError(error.strerror or str(error), error.filename))
        return 1


def _dispatch(arguments: list[str]) -> int:
    first, *rest = arguments or ["--help"]
    if first == "help" and rest:
        first, rest = rest[0], [*rest[1:], "--help"]
    if first in ("-h", "--help", "help"):
        print_output(_help())
        return 0
    if first == "--version":
        print_output(f"pykustomize {__version__}\n")
        return 0
    if first.startswith("-") and "build" in rest:
        # As in `kustomize --load-restrictor LoadRestrictionsNone build`.
        rest.remove("build")
        first, rest = "build", [first, *rest]
    name = _ALIASES.get(first, first)
    if name not in _COMMANDS:
        raise InputError(f'there is no command "{first}"; the commands are {", ".join(_COMMANDS)}')
    status: int = import_module(f"{__name__}.{name}").run(rest)
    return status


def _help() -> str:
    commands = "".join(f"  {name:10}{purpose}\n" for name, purpose in _COMMANDS.items())
    return (
        "usage: pykustomize [--version] COMMAND ...\n\n"
        "kustomize and Helm in pure Python, with charts in the right namespace.\n\n"
        f"commands:\n{commands}\n"
        "example:\n  pykustomize build --enable-helm overlays/prod\n"
    )
