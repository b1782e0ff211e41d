"""`ineffective-null`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pykustomize.audit.rule import Rule
from pykustomize.records import dotted

if TYPE_CHECKING:
    from pykustomize.audit.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease, Layer, Path

_IN_A_FILE = "in a file under additionalValuesFiles"


class IneffectiveNull(Rule):
    name = "ineffective-null"
    summary = "A null leaves a chart's default standing"

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        defaults, own = release.default_layers, release.user_layers
        for number, layer in enumerate(defaults):
            for path in _ineffective_nulls(layer, defaults[number + 1 :] + own, release):
                message = (
                    f"the chart's null at {dotted(path)} ({layer.place_of(path)}) "
                    "leaves its subchart's default standing"
                )
                advice = "repeat the null in a values file of your own"
                self.report(release.subject, release.spec.place, message, advice)
        for number, layer in enumerate(own):
            for path in _ineffective_nulls(layer, own[number + 1 :], release):
                message = f"the null at {dotted(path)} leaves the chart's default standing"
                self.report(release.subject, layer.place_of(path), message, _advice(layer, path))


def _ineffective_nulls(
    layer: Layer, stronger: list[Layer], release: FinishedRelease
) -> Iterator[Path]:
    """A null that a stronger layer overrules is meant to have no effect."""
    for path, value in layer.entries.items():
        is_last_word = value is None and not any(_sets(each, path) for each in stronger)
        if is_last_word and release.final_values.get(path) not in (None, "", [], {}):
            yield path


def _sets(layer: Layer, path: Path) -> bool:
    holders = (layer.entries.get(path[:depth], {}) for depth in range(1, len(path)))
    return path in layer.entries or not all(isinstance(each, dict) for each in holders)


def _advice(layer: Layer, path: Path) -> str:
    if "valuesInline" in layer.place.path:
        return f"put the null {_IN_A_FILE}, or use `valuesMerge: replace`"
    return f"put the null {_IN_A_FILE}"
