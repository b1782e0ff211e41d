"""Writes a chart's dependencies into its `charts/` folder, saying what Helm says meanwhile."""

from __future__ import annotations

import gzip
import io
import os
import tarfile

from pykustomize.base.places import Place
from pykustomize.cli.arguments import Arguments
from pykustomize.cli.helm.charts import access_of, charts_in, load_local
from pykustomize.cli.helm.repo import UPDATED, UPDATING, update_indexes
from pykustomize.cli.printing import print_output
from pykustomize.errors import ChartError
from pykustomize.helm import locks
from pykustomize.helm.chart import ChartSize
from pykustomize.helm.dependencies import Dependency
from pykustomize.helm.dependency_sources import (
    check_fits,
    check_range,
    local_folder,
    out_of_sync,
    repository_url,
)
from pykustomize.helm.folder import ChartFolder
from pykustomize.helm.references import ChartReference, Pulled
from pykustomize.sources.charts.helm_config import ChartRepository, read_repositories
from pykustomize.sources.files.output import writable_path, write_below
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.files.view import Files
from pykustomize.sources.urls import display_url, is_http_url
from pykustomize.sources.workspace import Workspace


class Vendoring:
    def __init__(self, folder: str, given: Arguments, workspace: Workspace) -> None:
        if not workspace.files.is_folder(folder):
            raise ChartError("only a chart in a folder can be updated", display_path(folder))
        self._folder = folder
        self._given = given
        self._access = access_of(given)
        self._workspace = workspace
        self._chart = load_local(folder, workspace)
        self._place = Place(self._chart.display("Chart.yaml"))
        self._repositories = read_repositories(self._access)
        with self._place:
            self._declared = [
                dependency | {"Repository": repository_url(dependency, self._access)}
                for dependency in self._chart.metadata["Dependencies"] or ()
            ]

    def build(self) -> None:
        chart = self._chart
        if chart.lock is None:
            self.update()
            return
        if not locks.is_in_sync(chart, self._declared):
            raise out_of_sync(chart)
        locked = chart.lock["Dependencies"] or []
        if unknown := self._unknown_repositories(locked):
            raise ChartError(
                f"no repository definition for {', '.join(map(display_url, unknown))}. "
                "Please add the missing repos via 'helm repo add'"
            )
        self._refresh([])
        self._save(locked)

    def update(self) -> None:
        chart = self._chart
        if chart.metadata["Dependencies"] is None:
            return
        self._refresh(self._unknown_repositories(self._declared))
        locked = self._save(self._declared)
        if (text := locks.new_lock(chart, self._declared, locked)) is not None:
            write_below(self._folder, chart.lock_file, text.encode())

    def _added_name(self, url: str) -> str | None:
        """Return the name under which `helm repo add` knows a URL."""
        same = (r.name for r in self._repositories if r.url.rstrip("/") == url.rstrip("/"))
        return next(same, None)

    def _unknown_repositories(self, dependencies: list[Dependency]) -> list[str]:
        urls = {each["Repository"].rstrip("/"): each["Repository"] for each in dependencies}
        return [url for url in urls.values() if is_http_url(url) and not self._added_name(url)]

    def _refresh(self, unknown_urls: list[str]) -> None:
        if self._given.is_on("skip-refresh"):
            return
        if unknown_urls:
            print_output("Getting updates for unmanaged Helm repositories...\n")
            unknown = [ChartRepository("", url, self._access) for url in unknown_urls]
            update_indexes(unknown, self._given, self._workspace)
        if self._repositories:
            print_output(UPDATING)
            update_indexes(self._repositories, self._given, self._workspace)
            print_output(UPDATED)

    def _save(self, dependencies: list[Dependency]) -> list[Dependency]:
        """Return each dependency at the version that was saved. If one fails, none is written."""
        with self._place:
            pulls = [self._pull(dependency) for dependency in dependencies]
        print_output(f"Saving {len(dependencies)} charts\n")
        written: set[str] = set()
        for dependency, pulled in zip(dependencies, pulls, strict=True):
            print_output(_progress(dependency, bool(pulled and pulled.file_name in written)))
            if pulled:
                write_below(self._folder, f"charts/{pulled.file_name}", pulled.archive)
                written.add(pulled.file_name)
        self._delete_outdated(written, {d["Name"] for d in dependencies if not d["Repository"]})
        return [
            dependency | {"Version": pulled.version} if pulled else dependency
            for dependency, pulled in zip(dependencies, pulls, strict=True)
        ]

    def _pull(self, dependency: Dependency) -> Pulled | None:
        """Return None for a dependency that has no repository, and so is in charts/ already."""
        check_range(dependency)
        name, url = dependency["Name"], dependency["Repository"]
        folder = local_folder(dependency, self._folder)
        if folder or not url:
            chart = load_local(
                folder or os.path.join(self._folder, "charts", name), self._workspace
            )
            check_fits(chart, dependency)
            if not folder:
                return None
            archive = _packed(self._workspace.files, folder, chart.name)
            return Pulled(f"{chart.name}-{chart.version}.tgz", chart.version, archive)
        added = self._added_name(url)
        return ChartReference(
            f"{added}/{name}" if added else name,
            "" if added else url,
            dependency["Version"],
            access=self._access,
            repository_cache=self._given.text("repository-cache"),
        ).pull(self._workspace)

    def _delete_outdated(self, written: set[str], kept_charts: set[str]) -> None:
        print_output("Deleting outdated charts\n")
        folder = os.path.join(self._folder, "charts")
        for name, chart in charts_in(folder, self._workspace).items():
            path = os.path.join(folder, name)
            is_outdated = chart and name not in written and chart.name not in kept_charts
            if is_outdated and os.path.isfile(path):
                os.remove(writable_path(self._folder, f"charts/{name}"))


def _progress(dependency: Dependency, is_repeat: bool) -> str:
    name, url = dependency["Name"], display_url(dependency["Repository"])
    if not url:
        return (
            f"Dependency {name} did not declare a repository. "
            "Assuming it exists in the charts directory\n"
        )
    if url.startswith("file://"):
        return ""
    return f"{'Already downloaded' if is_repeat else 'Downloading'} {name} from repo {url}\n"


def _packed(files: Files, folder: str, name: str) -> bytes:
    """The archive holds no dates, so the same files give the same bytes."""
    contents = ChartFolder(files, folder, None, ChartSize(display_path(folder))).read()
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", encoding="utf-8") as archive:
        for path, data in contents.items():
            entry = tarfile.TarInfo(f"{name}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), mtime=0)
