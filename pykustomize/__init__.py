"""`kustomize build --enable-helm` in pure Python. Only the names here are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from pykustomize.api import build, render_chart
from pykustomize.builder import Builder
from pykustomize.errors import (
    BuildError,
    ChartError,
    DownloadError,
    InputError,
    LimitError,
    NotAllowedError,
    ResourceError,
)
from pykustomize.options import BuildOptions
from pykustomize.reports import Finding, Release
from pykustomize.result import Result

if TYPE_CHECKING:
    from pykustomize.audit.api import check
    from pykustomize.chart_api import Chart, RenderedChart, load_chart

__version__ = "0.1.0"

__all__ = [
    "BuildError",
    "BuildOptions",
    "Builder",
    "Chart",
    "ChartError",
    "DownloadError",
    "Finding",
    "InputError",
    "LimitError",
    "NotAllowedError",
    "Release",
    "RenderedChart",
    "ResourceError",
    "Result",
    "build",
    "check",
    "load_chart",
    "render_chart",
]

# These are imported on first use, so that a plain build does not pay for them.
_MODULES_OF_NAMES = {
    "Chart": "chart_api",
    "RenderedChart": "chart_api",
    "check": "audit.api",
    "load_chart": "chart_api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_OF_NAMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES_OF_NAMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
