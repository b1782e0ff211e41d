"""`altered-value` and `ineffective-null`: values that do not reach the chart as written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pykustomize.base.field_paths import spelled
from pykustomize.base.reports import Rule
from pykustomize.base.trees import ABSENT, KeyPath, node_at, value_at
from pykustomize.commands.check.finder import Finder
from pykustomize.errors import BuildError

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease
    from pykustomize.helm.settings import Setting, ValueSettings

ALTERED_VALUE = Rule(
    "altered-value",
    "kustomize alters a value when it merges `valuesInline`",
    """
    Where a chart entry has `valuesInline`, kustomize reads the values file, or the chart's own, by
    other rules than Helm. `no` becomes text, and aliases and later documents are lost.

    ```yaml
    ingress: {enabled: no}  # the text "no", which is true
    ```

    Write `true` and `false`, put dates in quotes, and spell aliases out. Or move `valuesInline`
    into a file under `additionalValuesFiles`. This is a finding under Argo CD and with
    `--helm-namespace-policy=upstream`. Otherwise the chart gets the right value, and it is a hint.
    """,
)
INEFFECTIVE_NULL = Rule(
    "ineffective-null",
    "A null leaves a chart's default standing",
    """
    ```yaml
    valuesInline: {resources: {limits: null}}
    ```

    - kustomize drops a null in or beside `valuesInline` before Helm sees it. Put it in a file under
      `additionalValuesFiles`, or use `valuesMerge: replace`. As with `altered-value`, this is only
      a hint where the null does reach the chart.
    - Helm 4.2.0 does not heed a null for a subchart's default in the parent's values.yaml. Repeat
      it in a values file of your own.
    - A null under `global` does not remove a subchart's own default. Give the key an empty value.
    """,
)


class AlteredValue(Finder):
    rules = (ALTERED_VALUE,)

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        other, is_upstream = _under_the_other_policy(release)
        if other is None:
            return
        right, wrong = (other, release) if is_upstream else (release, other)
        keys = _differences(right.merged, wrong.merged)
        settings = [each for key in keys for each in right.settings(key)[-1:]]
        # A null that was dropped is for `ineffective-null`.
        altered = [each for each in settings if each.value not in (None, ABSENT)]
        if any(each.default_of for each in altered) and draws.is_alike(release, other.user_values):
            # Nobody need act on a default that makes no difference to the output.
            altered = [each for each in altered if not each.default_of]
        for setting in {str(each.place): each for each in reversed(altered)}.values():
            place, what = setting.place, spelled(setting.key)
            if isinstance(setting.value, bool) and type(node_at(wrong.merged, setting.key)) is str:
                fate, advice = "turns {} into text, which is true", "write `true` or `false`"
            else:
                fate = "loses or alters {}"
                advice = (
                    "write it in the file's first document, with no alias, and a date in quotes"
                )
            if setting.default_of:
                place, what = release.spec.place, f"the chart's {what} ({place})"
                advice = "move valuesInline into a file under additionalValuesFiles"
            message = f"in merging valuesInline, kustomize {fate.format(what)}"
            self.report(
                release.subject, place, message, advice, setting.key, is_hint=not is_upstream
            )


class IneffectiveNull(Finder):
    rules = (INEFFECTIVE_NULL,)

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        nulls = _keys_with_nulls(release)
        found = _ineffective(nulls, release)
        for null, setting in found.items():
            self._report(release, release, null, setting, is_hint=False)
        other, is_upstream = _under_the_other_policy(release) if nulls else (None, False)
        if other and not is_upstream:
            for null, setting in _ineffective(nulls, other).items():
                if null not in found:
                    self._report(release, other, null, setting, is_hint=True)

    def _report(
        self,
        release: FinishedRelease,
        values: ValueSettings,
        key: KeyPath,
        setting: Setting,
        is_hint: bool,
    ) -> None:
        place = setting.place
        if setting.default_of:
            message = f"the chart's null at {spelled(key)} ({place}) leaves its subchart's default"
            place, advice = release.spec.place, "repeat the null in a values file of your own"
        else:
            message = f"the null at {spelled(key)} leaves the chart's default"
            advice = "put the null in a file under additionalValuesFiles"
            if "valuesInline" in place.path:
                advice += ", or use `valuesMerge: replace`"
        if value_at(values.user_values, key) is None:
            advice = "Helm does not remove this default, so give it an empty value"
        message = f"with kustomize, {message} standing" if is_hint else f"{message} standing"
        self.report(release.subject, place, message, advice, key, is_hint=is_hint)


def _under_the_other_policy(release: FinishedRelease) -> tuple[ValueSettings | None, bool]:
    """Return the values that it would get, if they may differ, and whether it has kustomize's."""
    from pykustomize.helm.settings import ValueSettings
    from pykustomize.kustomize.generators.chart_values import merged_layer

    spec, layer = release.spec, merged_layer(release.spec)
    if layer is None:
        return None, False
    layers = (layer._replace(is_upstream=not layer.is_upstream), *spec.layers[1:])
    other = ValueSettings(spec._replace(layers=layers), release.chart)
    try:
        return (None if other.merged == release.merged else other), layer.is_upstream
    except BuildError:
        return None, False


def _differences(right: Any, wrong: Any, key: KeyPath = ()) -> Iterator[KeyPath]:
    """Yield each key at which `wrong` lacks the right value, as deep as both go."""
    if type(right) is dict and type(wrong) is dict:
        for name, value in right.items():
            yield from _differences(value, wrong.get(name, ABSENT), (*key, name))
    elif type(right) is list and type(wrong) is list and len(right) == len(wrong):
        for index, pair in enumerate(zip(right, wrong, strict=True)):
            yield from _differences(*pair, (*key, index))
    elif right != wrong:
        yield key


def _keys_with_nulls(release: FinishedRelease) -> dict[KeyPath, list[KeyPath]]:
    """Return each key that some layer sets to null, with the keys that this should remove."""
    from pykustomize.helm.finished import charts_in

    charts: list[KeyPath] = [path for path, _ in charts_in(release.chart)]
    return {
        key: _with_inherited(key, charts)
        for layer in release.default_layers + release.user_layers
        for key, value in layer.entries.items()
        # A subchart's name with nothing under it is a heading, not a wish to remove everything.
        if value is None and key not in charts and isinstance(key[-1], str)
    }


def _with_inherited(key: KeyPath, charts: list[KeyPath]) -> list[KeyPath]:
    """A key under `global` is also a key of each subchart below."""
    depth = key.index("global") if "global" in key[:-1] else None
    if depth is None or key[:depth] not in charts:
        return [key]
    return [(*chart, *key[depth:]) for chart in charts if chart[:depth] == key[:depth]]


def _ineffective(
    nulls: dict[KeyPath, list[KeyPath]], values: ValueSettings
) -> dict[KeyPath, Setting]:
    """A null that a stronger layer overrules is meant to have no effect."""
    found = {}
    for null, keys in nulls.items():
        for key in keys:
            if node_at(values.merged, key) in (None, "", [], {}):
                continue
            settings = values.all_settings(key)
            strongest = ([each for each in settings if not each.default_of] or settings)[-1:]
            if strongest and strongest[0].value is None:
                found[null] = strongest[0]
    return found
