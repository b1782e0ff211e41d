"""A release, described in full before anything is fetched or rendered.

`helmCharts`, overrides, `render_chart`, HelmReleases and Applications only make these. The helm
command and `load_chart` have their chart at hand, and use the options and the layers alone.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, Protocol, get_args

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import warn_of_odd_spaces
from pykustomize.base.tuples import NamedTuple
from pykustomize.helm.chart import Chart
from pykustomize.helm.release import ReleaseOptions
from pykustomize.helm.values import Table, layer, read_values, value_documents
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.sources.charts.request import ChartRequest

Warn = Callable[[str], None]
SetFlag = Literal["set-json", "set", "set-string", "set-file", "set-literal"]
"""In the order that Helm applies them, wherever they stand on the command line."""


class ChartSource(NamedTuple):
    """Where a chart comes from: its `path` if something is there, and else its `download`."""

    path: str = ""
    """The absolute path of a folder or an archive."""
    download: "ChartRequest | None" = None
    link_boundary: str | None = None
    """The folder that no link in the chart, and no `file://` dependency, may lead out of."""
    build_dependencies: bool = False
    version: str = ""
    version_place: Place | None = None
    """The version that was asked for, and where. A local chart is used whatever it says."""
    config_home: str = ""
    """A folder that takes the place of Helm's own, for the repositories of dependencies."""
    loaded: Chart | None = None
    """The chart itself, if the caller has fetched it already and changed it, as Flux does."""
    label: str = ""
    """How messages show `path`, where that is not the usual way, as in a git base."""


class WrittenValues(NamedTuple):
    """Values as the user wrote them. `place.child(*keys)` is where a key stands."""

    values: Table
    place: Place


def written_in(file: str, data: bytes) -> list[WrittenValues]:
    """Return each document of a values file."""
    text = yaml.decode(data, file)
    documents = [(each.value, each.line) for each in value_documents(text, file)] or [({}, 1)]
    return [WrittenValues(values, Place(file, text, line)) for values, line in documents]


class ValueLayer(Protocol):
    """One source of a release's values, which is read once the chart is at hand."""

    def read(self, chart: Chart, below: Table, warn: Warn) -> Table:
        """Return the table that lies over the layers `below`, as a file given to `helm -f` does."""

    def written(self, chart: Chart) -> list[WrittenValues]:
        """Return what the user wrote for this layer, the weakest first."""


class InlineValues(NamedTuple):
    values: Table
    place: Place

    def read(self, chart: Chart, below: Table, warn: Warn) -> Table:
        return self.values

    def written(self, chart: Chart) -> list[WrittenValues]:
        return [WrittenValues(self.values, self.place)]


class ValuesFile(NamedTuple):
    """A path or a URL, within the bounds of `loader`. `place` is where it is listed."""

    reference: str
    loader: Loader
    place: Place

    def read(self, chart: Chart, below: Table, warn: Warn) -> Table:
        with self.place:
            data, file = self.loader.read_bytes(self.reference), self.loader.display(self.reference)
        parses = self.loader.workspace.parses
        values = parses.get(("values", data), len(data), lambda: read_values(data, file))
        warn_of_odd_spaces([(values, Place(file, yaml.decode(data, file)))], warn)
        return values

    def written(self, chart: Chart) -> list[WrittenValues]:
        return written_in(
            self.loader.display(self.reference), self.loader.read_bytes(self.reference)
        )


class SetValues(NamedTuple):
    """The text of one `--set` flag or its like. `read_file` serves `--set-file`.

    It can change one item of a list, so it works on the layers below, and `read` returns them too.
    """

    flag: SetFlag
    text: str
    place: Place
    read_file: Callable[[str], str] = str

    def read(self, chart: Chart, below: Table, warn: Warn) -> Table:
        return _with_flags(below, [self])

    def written(self, chart: Chart) -> list[WrittenValues]:
        return [WrittenValues(self.read(chart, {}, lambda message: None), self.place)]


def _with_flags(below: Table, flags: Iterable[SetValues]) -> Table:
    from pykustomize.helm.assignments import Assignments

    values: Table = yaml.copy_tree(below)
    assignments = Assignments()
    for flag, text, place, read_file in flags:
        with place:
            assignments.apply_flag(values, flag, text, read_file)
    return values


def in_helms_order(flags: Iterable[SetValues]) -> list[SetValues]:
    return sorted(flags, key=lambda each: get_args(SetFlag).index(each.flag))


class ReleaseSpec(NamedTuple):
    """`layers` lie over the chart's defaults, the weakest first. `place` declares the release."""

    chart: ChartSource
    options: ReleaseOptions
    layers: tuple[ValueLayer, ...]
    place: Place
    overrides: tuple[Place, ...] = ()
    """The entries of `helmChartOverrides` that changed it."""
    can_look_up: bool = False
    """Whether it is installed by Helm itself, so that `lookup` sees the cluster."""

    def user_values(self, chart: Chart, warn: Warn) -> Table:
        return user_values(self.layers, chart, warn)


def user_values(layers: Iterable[ValueLayer], chart: Chart, warn: Warn) -> Table:
    """Lay the layers over one another. The result may be shared, so do not change it."""
    values: Table = {}
    flags = []
    for each in layers:
        if isinstance(each, SetValues):
            flags.append(each)  # As in Helm, these come after all the others.
        else:
            table = each.read(chart, values, warn)
            values = layer([values, table]) if values else table
    return _with_flags(values, flags) if flags else values
