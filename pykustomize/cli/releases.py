"""`pykustomize releases`."""

from __future__ import annotations

from typing import Any

from pykustomize.cli.arguments import ANY_NUMBER, Arguments, Command
from pykustomize.cli.build_flags import command_flags, run_of
from pykustomize.cli.printing import print_failures, print_json, print_output, print_remarks
from pykustomize.commands import building
from pykustomize.commands.releases import Release, list_releases
from pykustomize.kustomize.batch.roots import Root
from pykustomize.kustomize.session import Session

_COLUMNS = (
    "kind",
    "name",
    "chart",
    "version",
    "namespace",
    "target_namespace",
    "file",
    "repository",
)


def _run(given: Arguments) -> int:
    with run_of("releases", given) as run:
        done = run.on_each(run.roots(), _releases_of)
    print_remarks(run)
    print_failures(run)
    if run.failures and not run.options["keep_going"]:
        return 1
    rows = [
        release._asdict() | {"root": root.name} for root, releases in done for release in releases
    ]
    if run.keywords["format"] == "json":
        print_json(rows)
    else:
        print_output(_table(rows, (*_COLUMNS, "root") if run.has_many_roots else _COLUMNS))
    return 1 if run.failures else 0


def _releases_of(session: Session, root: Root) -> tuple[list[Release], building.Remarks]:
    built = building.build(session, root.target)
    return list_releases(built), building.Remarks.of(built)


def _table(rows: list[dict[str, Any]], columns: tuple[str, ...]) -> str:
    lines = [[name.replace("_", " ").upper() for name in columns]]
    for row in rows:
        cells = row | {"file": f"{row['file']}:{row['line']}"} if row["line"] else row
        lines.append([cells[name] or "-" for name in columns])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


COMMAND = Command(
    "List the releases in a finished build: its charts, and Flux HelmRelease objects.",
    _run,
    command_flags("releases"),
    "[DIR...]",
    ANY_NUMBER,
    example="--enable-helm --format json overlays/prod",
)
