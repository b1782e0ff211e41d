"""`ineffective-null`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pykustomize.audit.rule import Rule
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.records import dotted

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering


class IneffectiveNull(Rule):
    name = "ineffective-null"
    summary = "A null leaves a chart's default standing"

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        from pykustomize.helm.values import value_at

        for values, place in (each for layer in spec.layers for each in layer.written(chart)):
            for path in _null_paths(values, ()) if place.path else ():
                if value_at(rendering.values, ".".join(path)) not in (None, "", [], {}):
                    message = f"the null at {dotted(path)} leaves the chart's default standing"
                    advice = (
                        "put the null in a file under additionalValuesFiles, "
                        "or use `valuesMerge: replace`"
                    )
                    release, where = f"release {rendering.release_name}", place.child(*path)
                    self.report(release, where, message, advice)


def _null_paths(values: Tree, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in values.items():
        if value is None:
            yield (*above, key)
        elif type(value) is dict:
            yield from _null_paths(value, (*above, key))
