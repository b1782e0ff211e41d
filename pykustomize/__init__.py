"""`kustomize build --enable-helm` in pure Python. Only the names here are public."""

from pykustomize.api import build, render_chart
from pykustomize.audit.api import check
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

__version__ = "0.1.0"

__all__ = [
    "BuildError",
    "BuildOptions",
    "Builder",
    "ChartError",
    "DownloadError",
    "Finding",
    "InputError",
    "LimitError",
    "NotAllowedError",
    "Release",
    "ResourceError",
    "Result",
    "build",
    "check",
    "render_chart",
]
