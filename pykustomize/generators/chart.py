"""Renders a planned release, and makes resources of its output."""

from __future__ import annotations

from pykustomize import helm, yaml
from pykustomize.context import Context, RenderedRelease
from pykustomize.errors import BuildError
from pykustomize.generators import placement
from pykustomize.generators.chart_entry import PlannedRelease
from pykustomize.generators.exponents import has_exponent
from pykustomize.kube.documents import objects_in
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.records import Place
from pykustomize.reports import Mistake


def generate_release(release: PlannedRelease, context: Context) -> list[Resource]:
    """Return the release's resources, after the Namespace that it asks to create."""
    namespace = release.spec.options.namespace
    options = release.spec.options._replace(namespace=namespace or context.default_namespace)
    spec = release.spec._replace(options=options) if context.default_namespace else release.spec
    try:
        chart = helm.fetch_chart(spec.chart, context.loader.workspace)
        rendering = _render(release._replace(spec=spec), chart, context)
        resources = _resources_of(rendering, release.skips_kustomize)
        for warning in rendering.repeated_key_warnings():
            context.report.warn(warning)
    except BuildError as error:
        _name_release(error, spec)
        raise
    name, repository = (
        rendering.release_name,
        spec.chart.download.repo if spec.chart.download else "",
    )
    context.rendered.append(
        RenderedRelease(
            name,
            chart.name,
            chart.version,
            options.namespace,
            repository,
            spec.place,
            not namespace,
        )
    )
    _check_version(spec, chart, name, context)
    if has_exponent(rendering):
        from pykustomize.generators.float_text import float_texts

        for mistake in float_texts(spec, chart, rendering):
            context.report.add(mistake, warn=True)
    context.observer.rendered(spec, chart, rendering, resources)
    placement.place(
        resources,
        namespace if context.places_charts else "",
        release.aliases,
        lambda: (d.value for crds in rendering.crd_files for d in crds.documents),
    )
    if release.new_namespace is None:
        return resources
    return [placement.created_namespace(namespace, release.new_namespace), *resources]


def _render(release: PlannedRelease, chart: helm.Chart, context: Context) -> helm.Rendering:
    spec, observer, warn = release.spec, context.observer, context.report.warn
    summary = _summary(spec, chart) if release.debug or context.options["helm_debug"] else ""
    if summary:
        context.report.debug_lines.append(summary)
    try:
        return helm.render(
            chart,
            [spec.user_values(chart, warn)],
            spec.options,
            context.loader.workspace.fetch,
            warn,
            chance=observer.chance_for(spec),
            trace=observer.trace_for(spec),
            dialect=yaml.CONFIG if release.skips_kustomize else yaml.RESOURCE,
        )
    except BuildError as error:
        if summary:
            error.add_note(f"Debug: {summary}")
        raise


def _resources_of(rendering: helm.Rendering, allow_generate_name: bool) -> list[Resource]:
    documents = (
        (document.value, Place(manifest.template))
        for manifest in rendering.manifests
        for document in manifest.documents
    )
    objects = objects_in(documents, allow_generate_name=allow_generate_name)
    return [Resource(body, place) for body, place in objects]


def _name_release(error: BuildError, spec: helm.ReleaseSpec) -> None:
    """Several releases may share a chart, so an error in the chart says which of them failed."""
    error._at(spec.place.file, spec.place.line)
    if spec.place.line is not None and (error.file, error.line) != (
        spec.place.file,
        spec.place.line,
    ):
        name = spec.options.name or "with no name"
        error.message += f"\n  in the release {name}, from {spec.place}"


def _summary(spec: helm.ReleaseSpec, chart: helm.Chart) -> str:
    places = [written.place for layer in spec.layers for written in layer.written(chart)]
    sources = [str(place) if place.path else place.file for place in places]
    namespace = spec.options.namespace or DEFAULT_NAMESPACE
    return (
        f"{spec.place}: chart {chart.name} {chart.version} from {chart.label}, "
        f"for the namespace {namespace}, with {', '.join([chart.values_file, *sources])}"
    )


def _check_version(spec: helm.ReleaseSpec, chart: helm.Chart, name: str, context: Context) -> None:
    source = spec.chart
    if source.version in ("", chart.version) or helm.satisfies(chart.version, source.version):
        return
    if source.version_place is None or helm.stand_in_for(source, context.loader.workspace):
        return
    mistake = Mistake(
        "ignored-version",
        f"release {name}",
        source.version_place,
        f"version {source.version} is asked for, but {chart.label} is {chart.version}",
        "update the local chart, or correct the version",
    )
    # An entry's version is often only a remark. An override is there to change something.
    context.report.add(mistake, warn=source.version_place.path[:-1] != spec.place.path)
