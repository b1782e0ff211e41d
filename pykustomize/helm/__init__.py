"""What `helm template` does: load a chart, work out its values, and render its manifests."""

from pykustomize.helm.chart import Chart
from pykustomize.helm.dependencies import satisfies
from pykustomize.helm.fetching import download_together, fetch_chart, stand_in_for
from pykustomize.helm.loader import load_chart
from pykustomize.helm.manifests import Manifest
from pykustomize.helm.release import ReleaseOptions, Rendering, render
from pykustomize.helm.spec import (
    ChartSource,
    InlineValues,
    ReleaseSpec,
    SetValues,
    ValueLayer,
    ValuesFile,
    WrittenValues,
    in_helms_order,
)
from pykustomize.helm.templates import Trace
from pykustomize.helm.values import read_values

__all__ = [
    "Chart",
    "ChartSource",
    "InlineValues",
    "Manifest",
    "ReleaseOptions",
    "ReleaseSpec",
    "Rendering",
    "SetValues",
    "Trace",
    "ValueLayer",
    "ValuesFile",
    "WrittenValues",
    "download_together",
    "fetch_chart",
    "in_helms_order",
    "load_chart",
    "read_values",
    "render",
    "satisfies",
    "stand_in_for",
]
