"""Works out every release before any is fetched: its overrides, and where it ends up.

This follows the order of the walk, from the innermost base outwards. Each release keeps a trail of
the namespaces that a plain resource beside it would pass through.
"""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize import helm
from pykustomize.base.places import Place
from pykustomize.base.wording import nearest
from pykustomize.errors import ResourceError
from pykustomize.kube.resource import DEFAULT_NAMESPACE
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators import chart_spec, chart_values
from pykustomize.kustomize.generators.chart_entry import (
    ChartOverride,
    HelmChart,
    HelmChartConfig,
    PlannedRelease,
)
from pykustomize.kustomize.layers import Layer, ListedChart
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer


class _Draft:
    """A release on its way out through the overlays."""

    def __init__(self, chart: ListedChart, layer: Layer, nearest_namespace: str) -> None:
        self.chart = chart
        self.layer = layer
        self.entry = chart.entry
        self.overriding_values: list[helm.ValueLayer] = []
        self.pins = [chart.entry.namespace]
        """The entry's `namespace`, then each that an override gave. Empty means not pinned."""
        self.pinned_by = layer
        self.trail: list[str] = []
        self.last_move: Place | None = None
        self.overrides: list[ChartOverride] = []
        self._nearest_namespace = nearest_namespace

    @property
    def name(self) -> str:
        return self.entry.release_name or self.entry.name

    @property
    def namespace(self) -> str:
        return self.pins[-1] or (self.trail[-1] if self.trail else "")

    @property
    def upstream_namespace(self) -> str:
        """kustomize 5.8.1 takes the nearest `namespace` field, and none for a generator config."""
        is_config = isinstance(self.entry, HelmChartConfig)
        return self.pins[-1] or ("" if is_config else self._nearest_namespace)

    @property
    def aliases(self) -> tuple[str, ...]:
        """The other namespaces that patches in its bases may name, the likeliest first."""
        passed = self.trail if "" in self.pins else []
        names = dict.fromkeys([*self.pins, *passed, DEFAULT_NAMESPACE] if self.namespace else [])
        return tuple(name for name in names if name not in ("", self.namespace))

    def place_of(self, key: str) -> Place:
        """Return where a field was set last: in an override, or else in the entry."""
        setters = [each for each in self.overrides if each.has_key(key)]
        return (setters[-1] if setters else self.entry).place.child(key)

    def take(self, override: ChartOverride, layer: Layer) -> None:
        self.overrides.append(override)
        self.entry = self.entry.replace(**override.replaced_fields())
        self.overriding_values += chart_values.layers_of_override(override, layer.loader)
        if override.has("namespace"):
            self.pins.append(override.namespace)
            self.pinned_by = layer


class _Collector:
    def __init__(self) -> None:
        self.seen_by: list[tuple[Layer, list[tuple[_Draft, str]]]] = []
        """For each layer, the releases that it works on, and where they are before any overlay."""

    def collect(self, layer: Layer, nearest_namespace: str) -> list[_Draft]:
        drafts: list[_Draft] = []
        visible = self._visit(layer, drafts, nearest_namespace)
        for each, count in visible:
            self.seen_by.append((each, [(draft, draft.namespace) for draft in drafts[:count]]))
        return drafts

    def _visit(self, layer: Layer, drafts: list[_Draft], nearest: str) -> list[tuple[Layer, int]]:
        """Add to `drafts`. Return the layer and its components, each with how many it works on."""
        nearest = layer.kustomization.namespace or nearest
        for source in layer.sources:
            if isinstance(source, Layer):
                drafts += self.collect(source, nearest)
        drafts += (_Draft(c, layer, nearest) for c in layer.generators if type(c) is ListedChart)
        visible = [pair for c in layer.components for pair in self._visit(c, drafts, nearest)]
        for override in layer.kustomization.helm_chart_overrides:
            for draft in _selected(override, drafts):
                draft.take(override, layer)
        for namespace, place, unset_only in _moves_of(layer):
            for draft in drafts:
                if namespace and not (unset_only and draft.trail):
                    draft.trail.append(namespace)
                    draft.last_move = place
        return [*visible, (layer, len(drafts))]


def plan_releases(root: Layer, context: Context) -> None:
    """Give each layer the specs of its charts, and download the charts that those name."""
    collector = _Collector()
    drafts = collector.collect(root, "")
    for draft in drafts:
        with draft.entry.place:
            release = draft.layer.releases[draft.chart] = _planned(draft, context)
        if draft.pins[-1]:
            draft.pinned_by.pinned_releases.append(release)
    for layer, seen in collector.seen_by if context.places_charts else ():
        moved = (draft.name for draft, was in seen if _differ(was, draft.namespace))
        layer.moved_releases = list(dict.fromkeys(moved))
    sources = [draft.layer.releases[draft.chart].spec.chart for draft in drafts]
    helm.download_together(sources, context.loader.workspace)


def _planned(draft: _Draft, context: Context) -> PlannedRelease:
    entry, loader = draft.entry, draft.layer.loader
    namespace = draft.namespace if context.places_charts else draft.upstream_namespace
    source = chart_spec.chart_source(entry, draft.chart.globals, loader, context.options)
    source = source._replace(version_place=draft.place_of("version"))
    if entry.repo != draft.chart.entry.repo and not loader.files.is_folder(source.path):
        # Another way to this base may download the same name and version from the old repository.
        source = source._replace(path="")
    values = chart_values.layers_of_entry(entry, loader, is_upstream=not context.places_charts)
    values += draft.overriding_values
    spec = chart_spec.release_spec(entry, source, namespace, values, context.options)
    spec = spec._replace(overrides=tuple(each.place for each in draft.overrides))
    aliases = draft.aliases if context.places_charts else ()
    new_namespace = chart_spec.namespace_to_create(entry, namespace, draft.place_of)
    namespace_place = draft.place_of("namespace") if draft.pins[-1] else draft.last_move
    return PlannedRelease(spec, aliases, new_namespace, entry.debug, namespace_place)


def _moves_of(layer: Layer) -> Iterator[tuple[str, Place, bool]]:
    """Yield each namespace that a layer sets, its place, and whether only where none is set."""
    yield layer.kustomization.namespace, layer.namespace_place, False
    for transformer, _ in layer.transformers:
        if isinstance(transformer, NamespaceTransformer):
            place = transformer.place.child("metadata", "namespace")
            yield transformer.metadata.namespace, place, transformer.unset_only


def _differ(namespace: str, other: str) -> bool:
    return (namespace or DEFAULT_NAMESPACE) != (other or DEFAULT_NAMESPACE)


def _selected(override: ChartOverride, drafts: list[_Draft]) -> list[_Draft]:
    if not (override.release_name or override.name):
        raise override.place.error("an override needs a releaseName, or the name of a chart")
    selected = [draft for draft in drafts if override.selects(draft.entry)]
    if not selected:
        wanted = _describe(override)
        message = f"the override for {wanted} selects no release; {_nearest(wanted, drafts)}"
        raise override.place.error(message, ResourceError)
    return selected


def _describe(entry: HelmChart | ChartOverride) -> str:
    fields = {"releaseName": entry.release_name, "name": entry.name}
    return "{" + ", ".join(f"{key}: {text}" for key, text in fields.items() if text) + "}"


def _nearest(wanted: str, drafts: list[_Draft]) -> str:
    meant = nearest(wanted, (_describe(draft.entry) for draft in drafts), most=3)
    return f"the nearest are {', '.join(meant)}" if meant else "no chart is within its reach"
