"""`kustomize build --enable-helm` in pure Python. Only the names here are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from pykustomize.errors import (
    BuildError,
    ChartError,
    DownloadError,
    InputError,
    LimitError,
    NotAllowedError,
    ResourceError,
)
from pykustomize.forking import guard_forks as _guard_forks

if TYPE_CHECKING:
    from pykustomize.api import build, render_chart
    from pykustomize.audit.api import check
    from pykustomize.builder import Builder
    from pykustomize.chart_api import Chart, RenderedChart, load_chart
    from pykustomize.diffing.api import diff
    from pykustomize.diffing.results import Change, Diff, Failure, FieldChange, VersionChange
    from pykustomize.explaining.api import explain
    from pykustomize.explaining.results import FieldHistory, Step, ValueSource
    from pykustomize.options import BuildOptions
    from pykustomize.reports import Finding, Release
    from pykustomize.result import Result

__version__ = "0.1.0"

__all__ = [
    "BuildError",
    "BuildOptions",
    "Builder",
    "Change",
    "Chart",
    "ChartError",
    "Diff",
    "DownloadError",
    "Failure",
    "FieldChange",
    "FieldHistory",
    "Finding",
    "InputError",
    "LimitError",
    "NotAllowedError",
    "Release",
    "RenderedChart",
    "ResourceError",
    "Result",
    "Step",
    "ValueSource",
    "VersionChange",
    "build",
    "check",
    "diff",
    "explain",
    "load_chart",
    "render_chart",
]

# Each is imported on first use, so that a program or a command pays only for what it needs.
_MODULES_OF_NAMES = {
    "BuildOptions": "options",
    "Builder": "builder",
    "Change": "diffing.results",
    "Chart": "chart_api",
    "Diff": "diffing.results",
    "Failure": "diffing.results",
    "FieldChange": "diffing.results",
    "FieldHistory": "explaining.results",
    "Finding": "reports",
    "Release": "reports",
    "RenderedChart": "chart_api",
    "Result": "result",
    "Step": "explaining.results",
    "ValueSource": "explaining.results",
    "VersionChange": "diffing.results",
    "build": "api",
    "check": "audit.api",
    "diff": "diffing.api",
    "explain": "explaining.api",
    "load_chart": "chart_api",
    "render_chart": "api",
}

_guard_forks()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_OF_NAMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES_OF_NAMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
