"""`helm show`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pykustomize import yaml
from pykustomize.cli.arguments import ONE, Arguments, Command, Flag, Group
from pykustomize.cli.helm.charts import CHART_FLAGS, load, new_workspace
from pykustomize.cli.printing import print_output
from pykustomize.go.template import from_bytes
from pykustomize.helm import Chart
from pykustomize.helm.chart import Instance
from pykustomize.helm.metadata import as_written

_README_NAMES = ("readme.md", "readme.txt", "readme")


def _metadata(chart: Chart) -> str:
    return yaml.write(as_written(chart.metadata)) + "\n"


def _values(chart: Chart) -> str:
    return "".join(from_bytes(data) + "\n" for _, data in chart.default_files)


def _readme(chart: Chart) -> str:
    found = (data for path, data in chart.files.items() if path.lower() in _README_NAMES)
    return next((from_bytes(data) + "\n" for data in found), "")


def _crds(chart: Chart) -> str:
    files = (data for each in Instance(chart).walk() for data in each.chart.crds.values())
    return "".join(
        f"{text}\n" if text.startswith("---") else f"---\n{text}\n"
        for text in map(from_bytes, files)
    )


def _all(chart: Chart) -> str:
    parts = filter(None, (_metadata(chart), _values(chart), _readme(chart)))
    return "---\n".join(parts) + _crds(chart)


def _show(part: Callable[[Chart], str], given: Arguments) -> None:
    with new_workspace() as workspace:
        print_output(part(load(given.operands[0], given, workspace)))


def _command(what: str, part: Callable[[Chart], str], *flags: Flag) -> Command:
    run = partial(_show, part)
    return Command(f"Print {what}.", run, (*CHART_FLAGS, *flags), "CHART", ONE, "./shop")


COMMAND = Group(
    "Print a part of a chart.",
    {
        "values": _command(
            "values.yaml", _values, Flag("jsonpath", "PATH", needs="kubectl's JSONPath")
        ),
        "chart": _command("Chart.yaml", _metadata),
        "readme": _command("the README", _readme),
        "crds": _command("the files in crds/, also those of subcharts", _crds),
        "all": _command("Chart.yaml, values.yaml, the README and the CRDs", _all),
    },
)
