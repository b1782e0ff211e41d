"""What `helm template` does: load a chart, work out its values, and render its manifests."""

from pykustomize.helm.chart import Chart
from pykustomize.helm.dependencies import satisfies
from pykustomize.helm.loader import load_chart
from pykustomize.helm.manifests import Manifest
from pykustomize.helm.release import ReleaseOptions, Rendering, render
from pykustomize.helm.values import read_values

__all__ = [
    "Chart",
    "Manifest",
    "ReleaseOptions",
    "Rendering",
    "load_chart",
    "read_values",
    "render",
    "satisfies",
]
