"""`pykustomize completion`: a script for the shell, made by shtab from the commands' parsers."""

from __future__ import annotations

import re
from argparse import ArgumentParser, _SubParsersAction

import shtab

from pykustomize import cli
from pykustomize.base.option_kinds import checked_choice
from pykustomize.cli.arguments import ONE, Arguments, Command, Group
from pykustomize.cli.help import parser_of
from pykustomize.cli.printing import print_output

_ZSH_ENDING = """\
if [[ $funcstack[1] == _pykustomize ]]; then
  _shtab_pykustomize "$@"
else
  compdef _shtab_pykustomize pykustomize
fi
"""


def _run(given: Arguments) -> None:
    shell = checked_choice("the shell", given.operands[0], ("bash", "zsh", "fish"))
    program = parser_of(Group("", {name: cli.command_named(name) for name in cli.COMMANDS}), "")
    _mark_paths(program)
    script = shtab.complete(program, shell)
    print_output(_mended_for_zsh(script) if shell == "zsh" else script + "\n")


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


COMMAND = Command(
    "Print a script that completes commands, flags and paths in a shell.\n"
    "Load it with `source <(pykustomize completion bash)`, or in fish with `| source`.",
    _run,
    operands="bash|zsh|fish",
    operand_count=ONE,
    example="zsh",
)
