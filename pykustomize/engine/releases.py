"""Works out, before any template is rendered, the namespace that each release ends up in."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from pykustomize.engine.layers import Layer
from pykustomize.generators.chart_entry import HelmChartConfig
from pykustomize.kube.resource import DEFAULT_NAMESPACE
from pykustomize.options import Options
from pykustomize.transformers.namespace import NamespaceTransformer

if TYPE_CHECKING:
    from pykustomize.generators.chart import ChartGenerator


class _Move(NamedTuple):
    namespace: str
    unset_only: bool = False


_Unpinned = tuple["ChartGenerator", list[_Move]]


def assign_namespaces(root: Layer, options: Options) -> None:
    if not options.enable_helm:
        return
    if options.consistent_namespaces:
        _assign(root, [], 0)
    else:
        _assign_as_upstream(root, "")


def _assign(layer: Layer, later: list[_Move], by_overlays: int) -> list[_Unpinned]:
    """`later` are the moves after this layer, of which overlays make the last `by_overlays`."""
    moves = _moves_of(layer) + later
    unpinned = []
    for source in layer.sources:
        if isinstance(source, Layer):
            unpinned += _assign(source, moves, len(moves))
    for chart in _charts_of(layer):
        trail = [] if chart.entry.namespace else _trail(moves)
        chart.namespace = chart.entry.namespace or (trail[-1] if trail else "")
        chart.aliases = _aliases(chart.namespace, trail)
        if not chart.entry.namespace:
            unpinned.append((chart, moves))
    for component in layer.components:
        moves = moves[len(_moves_of(component)) :]
        # A component works on the resources of the kustomization that lists it.
        component.moved_releases = _moved(unpinned, by_overlays)
        unpinned += _assign(component, moves, by_overlays)
    layer.moved_releases = list(dict.fromkeys(layer.moved_releases + _moved(unpinned, by_overlays)))
    return unpinned


def _moves_of(layer: Layer) -> list[_Move]:
    moves = [move for component in layer.components for move in _moves_of(component)]
    moves.append(_Move(layer.kustomization.namespace))
    for transformer, _ in layer.transformers:
        if isinstance(transformer, NamespaceTransformer):
            moves.append(_Move(transformer.metadata.namespace, transformer.unset_only))
    return [move for move in moves if move.namespace]


def _trail(moves: list[_Move]) -> list[str]:
    """Return the namespaces that a plain resource, which starts with none, passes through."""
    return [move.namespace for n, move in enumerate(moves) if not (move.unset_only and n)]


def _aliases(namespace: str, trail: list[str]) -> list[str]:
    """A base that sets a namespace is most likely addressed by it, so those come first."""
    others = [name for name in trail[:-1] if name != namespace] + [DEFAULT_NAMESPACE]
    return [name for name in dict.fromkeys(others) if name != namespace] if namespace else []


def _moved(releases: list[_Unpinned], by_overlays: int) -> list[str]:
    return [
        chart.entry.release_name or chart.entry.name
        for chart, moves in (releases if by_overlays else ())
        if chart.namespace != [DEFAULT_NAMESPACE, *_trail(moves[:-by_overlays])][-1]
    ]


def _assign_as_upstream(layer: Layer, inherited: str) -> None:
    """kustomize 5.8.1 takes the nearest `namespace` field, and none for a generator config."""
    nearest = layer.kustomization.namespace or inherited
    for chart in _charts_of(layer):
        is_config = isinstance(chart.entry, HelmChartConfig)
        chart.namespace = chart.entry.namespace or ("" if is_config else nearest)
    for inner in (*layer.sources, *layer.components):
        if isinstance(inner, Layer):
            _assign_as_upstream(inner, nearest)


def _charts_of(layer: Layer) -> Iterator["ChartGenerator"]:
    # Without a chart, a build does not pay for importing Helm just to ask isinstance.
    return (cast("ChartGenerator", g) for g, _ in layer.generators if g.has("entry"))
