"""`kustomize build --enable-helm` in pure Python. Only the names here are public."""

from typing import TYPE_CHECKING

from pykustomize.base.lazy import allow_imports_after_fork as _allow_imports_after_fork
from pykustomize.base.lazy import import_module as _import_module
from pykustomize.errors import (
    BuildError,
    ChartError,
    DownloadError,
    InputError,
    LimitError,
    NotAllowedError,
    ResourceError,
)

if TYPE_CHECKING:
    from pykustomize.api import build, check, diff, explain
    from pykustomize.base.findings import Finding
    from pykustomize.builder import Builder
    from pykustomize.chart_api import Chart, RenderedChart, load_chart, render_chart
    from pykustomize.commands.diff.results import (
        Change,
        Diff,
        Effect,
        Failure,
        FieldChange,
        Move,
        VersionChange,
    )
    from pykustomize.commands.releases import Release
    from pykustomize.history.results import FieldHistory, Step, ValueSource
    from pykustomize.options import BuildOptions
    from pykustomize.result import Result

__version__ = "0.2.0"

__all__ = [
    "BuildError",
    "BuildOptions",
    "Builder",
    "Change",
    "Chart",
    "ChartError",
    "Diff",
    "DownloadError",
    "Effect",
    "Failure",
    "FieldChange",
    "FieldHistory",
    "Finding",
    "InputError",
    "LimitError",
    "Move",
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
    "Change": "commands.diff.results",
    "Chart": "chart_api",
    "Diff": "commands.diff.results",
    "Failure": "commands.diff.results",
    "Effect": "commands.diff.results",
    "FieldChange": "commands.diff.results",
    "Move": "commands.diff.results",
    "FieldHistory": "history.results",
    "Finding": "base.findings",
    "Release": "commands.releases",
    "RenderedChart": "chart_api",
    "Result": "result",
    "Step": "history.results",
    "ValueSource": "history.results",
    "VersionChange": "commands.diff.results",
    "build": "api",
    "check": "api",
    "diff": "api",
    "explain": "api",
    "load_chart": "chart_api",
    "render_chart": "chart_api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_OF_NAMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        _allow_imports_after_fork()
        return getattr(_import_module(f"{__name__}.{_MODULES_OF_NAMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
