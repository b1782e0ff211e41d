"""`helm dependency`."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from pykustomize.cli.arguments import Arguments, Command, Flag, Group
from pykustomize.cli.helm.charts import DOWNLOAD_FLAGS, charts_in, load_local, new_workspace
from pykustomize.cli.helm.table import format_table
from pykustomize.cli.helm.vendoring import Vendoring
from pykustomize.cli.printing import print_output
from pykustomize.errors import ChartError, InputError
from pykustomize.helm import Chart, satisfies
from pykustomize.helm.dependencies import Dependency
from pykustomize.helm.dependency_sources import check_range
from pykustomize.sources.charts.versions import is_exact
from pykustomize.sources.files.paths import absolute_path


def _chart_path(given: Arguments) -> str:
    return os.path.normpath(given.operands[0]) if given.operands else os.curdir


def _vendor(step: Callable[[Vendoring], None], given: Arguments) -> None:
    with new_workspace() as workspace:
        step(Vendoring(absolute_path(_chart_path(given)), given, workspace))


def _list(given: Arguments) -> None:
    widest = given.text("max-col-width", "80")
    if not widest.isdecimal():
        raise InputError("--max-col-width takes a whole number")
    path = _chart_path(given)
    folder = os.path.normpath(os.path.join(path, "charts"))
    with new_workspace() as workspace:
        chart = load_local(absolute_path(path), workspace)
        declared = chart.metadata["Dependencies"]
        if declared is None:
            print_output(f"WARNING: no dependencies at {folder}\n")
            return
        present = charts_in(absolute_path(folder), workspace)
    rows = [
        (d["Name"], d["Version"], d["Repository"], _status(d, chart, present)) for d in declared
    ]
    print_output(format_table([("NAME", "VERSION", "REPOSITORY", "STATUS"), *rows], int(widest)))
    print_output("\n")
    for name, found in present.items():
        if found is None or all(found.name != each["Name"] for each in declared):
            problem = "is not in Chart.yaml" if found else "is not a chart"
            print_output(f'WARNING: "{os.path.join(folder, name)}" {problem}.\n')


def _status(dependency: Dependency, chart: Chart, present: dict[str, Chart | None]) -> str:
    name, prefix = dependency["Name"], dependency["Name"] + "-"
    archives = [file for file in present if file.startswith(prefix) and file.endswith(".tgz")]
    if len(archives) > 1:
        # `db-1.0.0.tgz` is an archive of `db`, and `db-operator-1.0.0.tgz` is not.
        archives = [a for a in archives if is_exact(a.removeprefix(prefix).removesuffix(".tgz"))]
    if len(archives) > 1:
        return "too many matches"
    if archives:
        found = present[archives[0]]
        if found is None or found.name != name:
            return "misnamed" if found else "corrupt"
        return _version_problem(found, dependency) or "ok"
    named = [subchart for subchart in chart.subcharts if subchart.name == name]
    return (_version_problem(named[-1], dependency) or "unpacked") if named else "missing"


def _version_problem(chart: Chart, dependency: Dependency) -> str:
    wanted = dependency["Version"]
    if chart.version == wanted or satisfies(chart.version, wanted):
        return ""
    try:
        check_range(dependency)
    except ChartError:
        return "invalid version"
    return "wrong version"


def _command(summary: str, run: Callable[[Arguments], None], *flags: Flag) -> Command:
    return Command(summary, run, flags, "[CHART]", range(2), "./shop")


_FLAGS = (Flag("skip-refresh", help="use the indexes that are saved"), *DOWNLOAD_FLAGS)

COMMAND = Group(
    "List a chart's dependencies, or put them into its charts/ folder.",
    {
        "build": _command(
            "Fill charts/ with the versions in Chart.lock.",
            partial(_vendor, Vendoring.build),
            *_FLAGS,
        ),
        "update": _command(
            "Fill charts/ with the newest versions that fit, and write Chart.lock.",
            partial(_vendor, Vendoring.update),
            *_FLAGS,
        ),
        "list": _command(
            "List the dependencies, and whether each is in charts/.",
            _list,
            Flag("max-col-width", "N", "cut longer cells (default: 80)"),
        ),
    },
    aliases={"ls": "list", "up": "update"},
)
