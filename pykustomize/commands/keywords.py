"""The options that each command has beside those of a build, each declared once."""

from collections.abc import Iterable, Mapping
from typing import Any

from pykustomize.base.option_kinds import (
    Choice,
    Choices,
    Count,
    Option,
    Switch,
    Targets,
    Text,
    Texts,
)
from pykustomize.options import OPTIONS, checked_keywords


def _formats(*names: str) -> dict[str, Option]:
    return {"format": Choice(f"how to print it (default: {names[0]})", names, names[0])}


def _rule_names() -> Iterable[str]:
    from pykustomize.commands.check.rules import RULES

    return RULES


def _failing_names() -> Iterable[str]:
    from pykustomize.commands.diff.results import EFFECTS

    return *EFFECTS, "unread"


_QUIET: dict[str, Option] = {"quiet": Switch("print no warnings", short="q")}
_ROOTS = _QUIET | {
    "targets": Targets(None, is_path=True),
    "recursive": Switch("take every root below each folder", short="r"),
    "exclude": Texts("as in .gitignore: no roots, findings or unread files from there", "PATTERN"),
    "exclude_from": Text(None),
    "jobs": Count("use N processes (default: the cores)", "N", short="j"),
}
_COMMITS = {
    "base": Text("the branch, tag or commit that the change started from", "REF"),
    "head": Text("with --base: take this commit, and not the working tree", "REF"),
}
_SECRETS = {"show_secrets": Switch("print secrets too", grants="shows secrets")}

OWN_OPTIONS: dict[str, dict[str, Option]] = {
    "build": _ROOTS,
    "releases": _formats("table", "json") | _ROOTS,
    "images": _formats("text", "json") | _ROOTS,
    "check": {
        **_formats("text", "json", "github", "sarif"),
        "all": Switch("show the hints too"),
        "select": Choices("run only this rule", "RULE", _rule_names),
        "ignore": Choices("leave out a rule", "RULE", _rule_names),
        "base": Text("report only what the merge base with this ref does not have", "REF"),
        **_ROOTS,
    },
    "diff": {
        **_COMMITS,
        **_formats("text", "markdown", "json", "patch"),
        "ignore_fields": Texts("only count the changes to this field", "PATH", flag="ignore-field"),
        "ignore_labels": Texts("only count the changes to this label", "KEY", flag="ignore-label"),
        "fail_on": Choices("exit with 1 only for this effect", "EFFECT", _failing_names),
        **_SECRETS,
        **_ROOTS,
    },
    "explain": {**_formats("text", "json"), **_SECRETS, **_QUIET},
}


def options_of(command: str) -> dict[str, Option]:
    """Only `build` has a flag for `output`."""
    options = OWN_OPTIONS[command] | OPTIONS
    return options if command == "build" else options | {"output": Text(None)}


def resolved(command: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return every option of a command: as given, or from the settings file, or the default."""
    if config := OPTIONS["config"].checked("config", given.get("config")):
        from pykustomize.commands.settings import with_settings

        given = with_settings(given, config, options_of(command), OWN_OPTIONS.values())
    return checked_keywords(given, options_of(command))
