"""The command. Each subcommand is a module that is imported only when it runs.

Such a module has a `COMMAND`. `helm` has commands of its own, which load in the same way.
"""

from __future__ import annotations

import gc
import os
import sys
from typing import NoReturn

from pykustomize import __version__
from pykustomize.base.lazy import import_module
from pykustomize.cli.arguments import Command, Group, dispatch
from pykustomize.cli.printing import print_error, print_output
from pykustomize.errors import BuildError, InputError
from pykustomize.options import spelling_options

COMMANDS = {
    "build": "print the resources of a kustomization, or of many",
    "releases": "list the Helm releases in a build, and their namespaces",
    "images": "list the images in a build",
    "check": "find what kustomize and Helm get wrong in silence",
    "explain": "show the files and lines that gave a field its value",
    "diff": "show what a change does to the built objects",
    "helm": "render, show and fetch charts, as the helm program does",
    "edit": "change the kustomization in the working folder",
    "create": "write a new kustomization in the working folder",
    "completion": "print a script that completes commands in bash, zsh or fish",
    "version": "print the version of kustomize that is matched, then our own",
}
_ALIASES = {"init": "create"}
_HELP_WORDS = ("-h", "--help", "help")
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_COLLECTOR_THRESHOLDS = 1_000_000, 20, 20


def main() -> NoReturn:
    # A build makes millions of objects and few cycles, so the collector need seldom run. Freeing
    # them one by one on the way out would be wasted time too. All output is flushed by then.
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    is_helm = os.path.basename(sys.argv[0]).lower() in ("helm", "helm.exe")
    os._exit(run(["helm", *sys.argv[1:]] if is_helm else sys.argv[1:]))


def run(arguments: list[str]) -> int:
    failure_status = 1
    try:
        with spelling_options(as_flags=True):
            name, rest = _split(arguments)
            if name not in COMMANDS:
                return _run_without_command(name)
            if name == "helm":
                from pykustomize.cli import helm

                return helm.run(rest)
            command = command_named(name)
            failure_status = getattr(command, "failure_status", 1)
            return dispatch(command, name, rest)
    except BuildError as error:
        print_error(error)
        return failure_status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        print_error(BuildError(error.strerror or str(error), error.filename))
        return failure_status


def command_named(name: str) -> Command | Group:
    module = import_module(f"{__name__}.{name}")
    command: Command | Group = module.group() if name == "helm" else module.COMMAND
    return command


def _split(arguments: list[str]) -> tuple[str, list[str]]:
    """Return the subcommand's name, and its arguments."""
    first, *rest = arguments or ["--help"]
    if first == "help" and rest:
        first, rest = rest[0], [*rest[1:], "--help"]
    if first.startswith("-") and first not in (*_HELP_WORDS, "--version") and "build" in rest:
        # As in `kustomize --load-restrictor LoadRestrictionsNone build`.
        rest.remove("build")
        first, rest = "build", [first, *rest]
    return _ALIASES.get(first, first), rest


def _run_without_command(word: str) -> int:
    if word not in (*_HELP_WORDS, "--version"):
        raise InputError(f'there is no command "{word}"; the commands are {", ".join(COMMANDS)}')
    print_output(f"pykustomize {__version__}\n" if word == "--version" else _help())
    return 0


def _help() -> str:
    commands = "".join(f"  {name:12}{purpose}\n" for name, purpose in COMMANDS.items())
    return (
        "usage: pykustomize [--version] COMMAND ...\n\n"
        "kustomize and Helm in pure Python, with charts in the right namespace.\n\n"
        f"commands:\n{commands}\n"
        "example:\n  pykustomize build --enable-helm overlays/prod\n"
    )
