"""`pykustomize completion`: a script for the shell, made by shtab from the commands' parsers."""

from __future__ import annotations

import re
from argparse import ArgumentParser, _SubParsersAction
from importlib import import_module

import shtab

from pykustomize import cli
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_output
from pykustomize.cli.subcommands import with_commands

_ZSH_ENDING = """\
if [[ $funcstack[1] == _pykustomize ]]; then
  _shtab_pykustomize "$@"
else
  compdef _shtab_pykustomize pykustomize
fi
"""


def parser() -> ArgumentParser:
    command = new_parser(
        "pykustomize completion",
        "Print a script that completes commands, flags and paths in a shell.",
        "source <(pykustomize completion bash)\n"
        "source <(pykustomize completion zsh)\n"
        "pykustomize completion fish | source",
    )
    command.add_argument("shell", choices=("bash", "zsh", "fish"))
    return command


def run(arguments: list[str]) -> int:
    shell = parser().parse_args(arguments).shell
    commands = {name: import_module(f"{cli.__name__}.{name}").parser() for name in cli.COMMANDS}
    program = with_commands(ArgumentParser("pykustomize"), commands)
    _mark_paths(program)
    script = shtab.complete(program, shell)
    print_output(_mended_for_zsh(script) if shell == "zsh" else script + "\n")
    return 0


def _mark_paths(command: ArgumentParser) -> None:
    """An argument's name in the help says whether it is a path."""
    for action in command._actions:
        if isinstance(action, _SubParsersAction):
            for inner in action.choices.values():
                _mark_paths(inner)
        elif isinstance(action.metavar, str):
            if re.search("PATH|FILE|CHART", action.metavar):
                vars(action)["complete"] = shtab.FILE
            elif "DIR" in action.metavar:
                vars(action)["complete"] = shtab.DIRECTORY
            # shtab passes the name to zsh as it is, and there a colon would end it.
            action.metavar = action.metavar.replace(":", " ")


def _mended_for_zsh(script: str) -> str:
    """shtab's script fails under `source`, and completes only the first of several operands."""
    definitions = script.partition("if [[ $zsh_eval_context")[0]
    return definitions.replace('"(*)::', '"*:') + _ZSH_ENDING
