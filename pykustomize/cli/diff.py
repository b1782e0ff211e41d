"""`pykustomize diff`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Any

from pykustomize.cli.arguments import ANY_NUMBER, Arguments, Command
from pykustomize.cli.build_flags import command_flags, run_of
from pykustomize.cli.printing import print_error, print_json, print_output, print_remarks
from pykustomize.commands.diff.results import Change, Diff, FieldChange
from pykustomize.commands.diff.running import diff

_FAILED = 2

_KEYS_OF_A_FIELD = ("field", "old", "new", "file", "line")


def _run(given: Arguments) -> int:
    with run_of("diff", given) as run:
        result = diff(run)
    print_remarks(run)
    if run.options["keep_going"] or not run.failures:
        _print(result, run.keywords["format"])
    elif run.keywords["format"] == "json":
        _print(result._replace(changes=[], images=[], charts=[], unread=[]), "json")
    for root, error in run.failures:
        print_error(error, root)
    return _FAILED if run.failures else int(_is_failing(result, run.keywords["fail_on"]))


def _is_failing(diff: Diff, fail_on: Sequence[str]) -> bool:
    if not fail_on:
        return bool(diff.changes)
    has_effect = any(each.effect in fail_on for change in diff.changes for each in change.effects)
    return has_effect or ("unread" in fail_on and bool(diff.unread))


def _print(diff: Diff, format_name: str) -> None:
    match format_name:
        case "text":
            is_terminal = bool(sys.stdout and sys.stdout.isatty())
            print_output(diff.to_text(colour=is_terminal and not os.environ.get("NO_COLOR")))
        case "markdown":
            print_output(diff.to_markdown())
        case "json":
            print_json(
                {
                    "changes": list(map(_as_json, diff.changes)),
                    "failures": [each._asdict() for each in diff.failures],
                    "images": [each._asdict() for each in diff.images],
                    "charts": [each._asdict() for each in diff.charts],
                    "unread": diff.unread,
                    "left_out": diff.left_out,
                }
            )
        case "patch":
            print_output(diff.patch or "")


def _as_json(change: Change) -> dict[str, Any]:
    effects = [each._asdict() for each in change.effects]
    entry = change._asdict() | {"fields": _fields_as_json(change.fields), "effects": effects}
    if move := change.moved_from:
        entry["moved_from"] = move._asdict() | {"fields": _fields_as_json(move.fields)}
    return {key: value for key, value in entry.items() if value is not None}


def _fields_as_json(fields: Sequence[FieldChange]) -> list[dict[str, Any]]:
    return [{key: getattr(field, key) for key in _KEYS_OF_A_FIELD} for field in fields]


COMMAND = Command(
    "Print what a change does to the built objects.\n"
    "With --base, compare the working tree with its merge base with REF. Without, compare two\n"
    "folders. Exits 0 for no change, 1 for changes (or those of --fail-on), 2 for a failure.",
    _run,
    command_flags("diff"),
    "[DIR...]",
    ANY_NUMBER,
    example="--enable-helm --base origin/main --recursive clusters\noverlays/staging overlays/prod",
    failure_status=_FAILED,
)
