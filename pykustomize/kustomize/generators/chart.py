"""Renders a planned release, and makes resources of its output."""

from __future__ import annotations

from pykustomize import helm, yaml
from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake
from pykustomize.errors import BuildError
from pykustomize.kube.documents import objects_in
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.kustomize.context import Context, RenderedRelease
from pykustomize.kustomize.generators import placement
from pykustomize.kustomize.generators.chart_entry import PlannedRelease
from pykustomize.kustomize.generators.exponents import has_exponent
from pykustomize.kustomize.rules import IGNORED_VERSION


def generate_release(release: PlannedRelease, context: Context) -> list[Resource]:
    """Return the release's resources, after the Namespace that it asks to create."""
    namespace, spec = release.spec.options.namespace, release.spec
    if not namespace and context.default_namespace:
        spec = spec._replace(options=spec.options._replace(namespace=context.default_namespace))
    try:
        chart = helm.fetch_chart(spec.chart, context.loader.workspace)
        rendering = _render(release._replace(spec=spec), chart, context)
        resources = _resources_of(rendering, release.skips_kustomize)
        _report_mistakes(spec, chart, rendering, context)
    except BuildError as error:
        _name_release(error, release)
        raise
    context.rendered.append(_described(spec, chart, rendering, has_default_namespace=not namespace))
    context.observer.rendered(spec, chart, rendering, resources)
    placement.place(
        resources,
        namespace if context.places_charts else "",
        release.aliases,
        lambda: (d.value for crds in rendering.crd_files for d in crds.documents),
    )
    if context.places_charts:
        placement.fill_in_subjects(resources)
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


def _described(
    spec: helm.ReleaseSpec,
    chart: helm.Chart,
    rendering: helm.Rendering,
    has_default_namespace: bool,
) -> RenderedRelease:
    return RenderedRelease(
        rendering.release_name,
        chart.name,
        chart.version,
        spec.options.namespace,
        spec.chart.download.repo if spec.chart.download else "",
        spec.place,
        has_default_namespace,
    )


def _name_release(error: BuildError, release: PlannedRelease) -> None:
    """Several releases may share a chart, so an error says which of them failed."""
    place = release.spec.place
    if place.line is not None:
        error.message += f"\n  in the release {release.name}"
        error.message += f", from {place}" if error.file else ""
        if overrides := release.spec.overrides:
            error.message += f", overridden at {', '.join(map(str, overrides))}"


def _report_mistakes(
    spec: helm.ReleaseSpec, chart: helm.Chart, rendering: helm.Rendering, context: Context
) -> None:
    for warning in rendering.repeated_key_warnings():
        context.report.warn(warning)
    _check_version(spec, chart, rendering.release_name, context)
    if has_exponent(rendering):
        from pykustomize.kustomize.generators.float_text import float_texts

        for mistake in float_texts(spec, chart, rendering):
            context.report.add(mistake, warn=True)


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
        IGNORED_VERSION,
        f"release {name}",
        source.version_place,
        f"version {source.version} is asked for, but {chart.label} is {chart.version}",
        "update the local chart, or correct the version",
    )
    # An entry's version is often only a remark. An override is there to change something.
    context.report.add(mistake, warn=source.version_place.path[:-1] != spec.place.path)
