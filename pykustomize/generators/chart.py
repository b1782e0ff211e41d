"""`helmCharts`: renders a chart for the namespace that the plan found for it."""

import os

from pykustomize import helm
from pykustomize.errors import BuildError, ChartError
from pykustomize.generators import chart_values, placement
from pykustomize.generators.base import Generator
from pykustomize.generators.chart_entry import HelmChart, HelmGlobals
from pykustomize.kube.documents import objects_in
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.records import Place
from pykustomize.reports import IdleSetting, Release
from pykustomize.sources.files import is_within
from pykustomize.sources.loader import Loader
from pykustomize.transformers.base import Context


class ChartGenerator(Generator):
    """`namespace` and `aliases` are filled in by the plan."""

    entry: HelmChart
    globals: HelmGlobals
    namespace: str
    aliases: list[str]

    def await_download(self, loader: Loader) -> None:
        """Ask for the chart if it is not there, so that all the build's charts come at once."""
        entry = self.entry
        if not entry.name:
            raise entry.place.error("the chart needs a name")
        folder = loader.folder(self._folder())
        if entry.repo and not loader.files.is_folder(folder):
            from pykustomize.sources.downloads import ChartRequest

            # A remote base does not choose whose credentials are used.
            own_config = self.globals.config_home if loader.checkout is None else ""
            config_home = own_config and os.path.abspath(own_config)
            request = ChartRequest(entry.repo, entry.name, entry.version, entry.devel, config_home)
            loader.workspace.await_chart(folder, request)

    def generate(self, context: Context) -> list[Resource]:
        entry, loader = self.entry, context.loader
        created = placement.namespace_to_create(entry, self.namespace)
        chart = self._load(loader)
        rendering = self._render(chart, context)
        self._report(chart, rendering, context)
        resources = [Resource(body, place) for body, place in _objects(rendering.manifests)]
        placement.place(
            resources,
            self.namespace if context.options.consistent_namespaces else "",
            tuple(self.aliases),
            lambda: (d.value for crds in rendering.crd_files for d in crds.documents),
        )
        return created + resources

    def _folder(self) -> str:
        entry = self.entry
        versioned = f"{entry.name}-{entry.version}" if entry.repo and entry.version else ""
        return os.path.join(self._home(), versioned, entry.name.lstrip("/"))

    def _home(self) -> str:
        return self.globals.chart_home or "charts"

    def _load(self, loader: Loader) -> helm.Chart:
        loader.workspace.fetch_awaited_charts()
        folder = loader.folder(self._folder())
        if not loader.files.is_folder(folder):
            missing = loader.display(self._folder())
            raise ChartError(f"there is no chart at {missing}, and no repo to download it from")
        return helm.load_chart(loader.files, folder, self._link_boundary(folder, loader))

    def _link_boundary(self, folder: str, loader: Loader) -> str | None:
        if loader.checkout or not loader.restricted:
            return loader.checkout
        above_home = loader.folder(os.path.join(self._home(), os.pardir))
        fallback = above_home if is_within(folder, above_home) else folder
        return loader.files.enclosing_repository(folder) or fallback

    def _values(self, chart: helm.Chart, context: Context) -> list[Tree]:
        return chart_values.values_of(self.entry, chart, context.loader, context.notes.warn)

    def _render(self, chart: helm.Chart, context: Context) -> helm.Rendering:
        entry, options = self.entry, context.options
        release = helm.ReleaseOptions(
            name=entry.release_name,
            name_template=entry.name_template,
            namespace=self.namespace,
            kube_version=entry.kube_version or options.kube_version,
            api_versions=entry.api_versions or options.api_versions,
            include_crds=entry.include_CRDs,
            skip_hooks=entry.skip_hooks,
            skip_tests=entry.skip_tests,
        )
        summary = ""
        if entry.debug or options.helm_debug:
            summary = self._summary(chart, context.loader)
            context.notes.warn(summary)
        try:
            values = self._values(chart, context)
            fetch = context.loader.workspace.fetch
            return helm.render(chart, values, release, fetch, context.notes.warn)
        except BuildError as error:
            if summary:
                error.add_note(summary)
            raise

    def _summary(self, chart: helm.Chart, loader: Loader) -> str:
        entry = self.entry
        sources = [loader.display(entry.values_file) if entry.values_file else chart.values_file]
        sources += [f"valuesInline ({entry.values_merge or 'override'})"] * bool(
            entry.values_inline
        )
        sources += map(loader.display, entry.additional_values_files)
        return (
            f"{entry.place}: debug: chart {chart.name} {chart.version} from {chart.label}, "
            f"for the namespace {self.namespace or DEFAULT_NAMESPACE}, with {', '.join(sources)}"
        )

    def _report(self, chart: helm.Chart, rendering: helm.Rendering, context: Context) -> None:
        entry, notes, name = self.entry, context.notes, rendering.release_name
        namespace = self.namespace or DEFAULT_NAMESPACE
        notes.releases.append(
            Release("helmChart", name, chart.name, chart.version, namespace, namespace)
        )
        notes.idle_settings += chart_values.idle_nulls(entry, rendering)
        if entry.version not in ("", chart.version) and not helm.satisfies(
            chart.version, entry.version
        ):
            notes.idle_settings.append(
                IdleSetting(
                    "ignored-version",
                    f"release {name}",
                    entry.place.child("version"),
                    f"version {entry.version} is asked for, but {chart.label} is {chart.version}",
                    "update the local chart, or correct the version",
                )
            )


def _objects(manifests: list[helm.Manifest]) -> list[tuple[Tree, Place]]:
    return objects_in(
        (document.value, Place(manifest.template))
        for manifest in manifests
        for document in manifest.documents
    )
