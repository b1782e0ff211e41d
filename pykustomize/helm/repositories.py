"""The indexes that `helm repo add` and `helm repo update` save in Helm's cache folder."""

from __future__ import annotations

import os
import sys

from pykustomize.sources.chart_index import ChartIndex
from pykustomize.sources.helm_config import read_if_present
from pykustomize.sources.paths import display_path


def saved_index(name: str, repository_cache: str) -> ChartIndex | None:
    path = index_path(name, repository_cache)
    data = read_if_present(path)
    return ChartIndex(data, display_path(path)) if data else None


def index_path(name: str, repository_cache: str) -> str:
    folder = repository_cache or os.environ.get("HELM_REPOSITORY_CACHE")
    return os.path.join(folder or os.path.join(_cache_home(), "repository"), f"{name}-index.yaml")


def _cache_home() -> str:
    home = os.path.expanduser("~")
    usual = {
        "darwin": os.path.join(home, "Library", "Caches"),
        "win32": os.environ.get("TEMP", ""),
    }.get(sys.platform, os.path.join(home, ".cache"))
    shared = os.environ.get("XDG_CACHE_HOME") or usual
    return os.environ.get("HELM_CACHE_HOME") or os.path.join(shared, "helm")
