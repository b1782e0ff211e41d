"""`pykustomize diff`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from typing import Any

from pykustomize.cli.build_flags import parse
from pykustomize.cli.many_roots import add_root_flags, run_of
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_error, print_json, print_output, print_remarks
from pykustomize.commands.diff.comparing import Settings
from pykustomize.commands.diff.ignoring import Ignored
from pykustomize.commands.diff.results import Change, Diff
from pykustomize.commands.diff.running import Request, diff

FAILURE_STATUS = 2

_KEYS_OF_A_FIELD = ("field", "old", "new", "file", "line")


def parser() -> ArgumentParser:
    parser = new_parser(
        "pykustomize diff",
        "Print what a change does to the built objects. With --base, compare the working tree\n"
        "with its merge base with REF. Without, compare two folders. Exits 0 for no change,\n"
        "1 for changes, 2 for a failure.",
        "pykustomize diff --enable-helm --base origin/main --recursive clusters\n"
        "pykustomize diff overlays/staging overlays/prod",
    )
    add = parser.add_argument
    add("--base", metavar="REF", help="the branch, tag or commit that the change started from")
    add("--head", metavar="REF", help="take this commit, and not the working tree")
    add("--format", choices=("text", "markdown", "json", "patch"), default="text")
    for flag, name, what in (
        ("--ignore-field", "PATH", "field"),
        ("--ignore-label", "KEY", "label"),
    ):
        help_text = f"only count the changes to this {what}; may be repeated"
        add(flag, metavar=name, action="append", default=[], help=help_text)
    add("--show-secrets", action="store_true", help="print the data of Secrets, and private keys")
    add_root_flags(parser)
    return parser


def run(arguments: list[str]) -> int:
    keywords = parse(parser(), arguments)
    ignored = Ignored(keywords["ignore_field"], keywords["ignore_label"])
    settings = Settings(ignored, keywords["show_secrets"], keywords["format"] == "patch")
    folders, base, head, recursive = map(keywords.get, ("folders", "base", "head", "recursive"))
    with run_of(keywords) as run:
        result = diff(run, Request(folders or [], base, head, bool(recursive), settings))
    print_remarks(run, keywords["quiet"])
    if keywords["keep_going"] or not run.failures:
        _print(result, keywords["format"])
    elif keywords["format"] == "json":
        _print(result._replace(changes=[], images=[], charts=[], unread=[]), "json")
    for root, error in run.failures:
        print_error(error, root)
    return FAILURE_STATUS if run.failures else int(bool(result.changes))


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
    fields = [{key: getattr(field, key) for key in _KEYS_OF_A_FIELD} for field in change.fields]
    entry = change._asdict() | {"fields": fields}
    return {key: value for key, value in entry.items() if value is not None}
