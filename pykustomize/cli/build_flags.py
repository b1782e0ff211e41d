"""The flags of the commands that build. They all follow from the tables of options."""

import os
import sys
from collections.abc import Container, Iterable, Mapping
from typing import Any

from pykustomize.base.option_kinds import Option, Switch, Texts, checked_choice
from pykustomize.cli.arguments import Arguments, Flag
from pykustomize.cli.printing import print_note, print_progress
from pykustomize.commands.keywords import options_of, resolved
from pykustomize.commands.running import Run
from pykustomize.options import GO_BOOLEANS, OPTIONS, variable_of

# These are about container functions or Go itself, so a build that succeeds is the same without.
_UNUSED = (
    *map(Flag, ("as-current-user", "network", "stack-trace")),
    *(Flag(name, "VALUE") for name in ("mount", "network-name")),
)
_NO_CONFIG = Flag("no-config", help="do not look for .pykustomize.yaml")


def flags_of(options: Mapping[str, Option]) -> list[Flag]:
    own = (_flag(name, option) for name, option in options.items() if option.help is not None)
    return [*own, *_UNUSED]


def command_flags(command: str) -> list[Flag]:
    return [*flags_of(options_of(command)), _NO_CONFIG]


def _flag(name: str, option: Option) -> Flag:
    variable = f" [${variable_of(name)}]" if option.from_environment else ""
    return Flag(
        option.flag_for(name),
        option.metavar or "|".join(option.choices),
        option.help + variable if option.help else "",
        option.short,
        option.choices,
        isinstance(option, Texts),
        name,
    )


def run_of(command: str, given: Arguments, **more: Any) -> Run:
    """Return the run that the arguments, the environment and the settings file ask for."""
    keywords = typed_keywords(given, options_of(command)) | more
    if given.operands and "targets" in options_of(command):
        keywords["targets"] = given.operands
    if command != "build" and "config" not in keywords and not given.is_on("no-config"):
        from pykustomize.commands.settings import nearest_settings_file

        keywords["config"] = nearest_settings_file()
    keywords = resolved(command, keywords)
    counting = _with_progress if _is_on_terminal() and not keywords["quiet"] else None
    return Run(keywords, jobs=keywords.get("jobs"), counting=counting)


def typed_keywords(given: Arguments, options: Mapping[str, Option]) -> dict[str, Any]:
    """Return the options that flags, variables and the terminal give."""
    typed = {name for name, _ in given.flags}
    flags = [_flag(name, each) for name, each in options.items() if each.flag_for(name) in typed]
    keywords = given.keywords(flags)
    surroundings = from_environment(keywords)
    if os.environ.get("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL") == "on":
        surroundings["enable_managedby_label"] = True
    if _is_on_terminal():
        surroundings["progress"] = print_note
    return surroundings | keywords


def from_environment(typed: Container[str] = ()) -> dict[str, Any]:
    """Return the options that variables give. A flag beats a variable."""
    return {
        name: _read_variable(variable_of(name), option)
        for name, option in OPTIONS.items()
        if option.from_environment and os.environ.get(variable_of(name)) and name not in typed
    }


def _read_variable(variable: str, option: Option) -> Any:
    text = os.environ[variable]
    if not isinstance(option, Switch):
        return option.checked(variable, text)
    truths = GO_BOOLEANS | {"yes": True, "on": True, "no": False, "off": False}
    choices = ("1", "true", "yes", "on", "0", "false", "no", "off")
    return truths[checked_choice(variable, text.lower(), choices)]


def _is_on_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


def _with_progress(results: Iterable[Any], total: int) -> list[Any]:
    """Collect the results, with a line that counts them and is then wiped."""
    collected = []
    try:
        print_progress(f"0 of {total} roots")
        for result in results:
            collected.append(result)
            print_progress(f"{len(collected)} of {total} roots")
    finally:
        print_progress("")
    return collected
