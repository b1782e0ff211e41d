"""The history of a release's values, back through the objects that a controller read them from."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize import helm
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath, leaf_paths, value_at
from pykustomize.helm.settings import Setting, ValueSettings
from pykustomize.history.copies import Past
from pykustomize.history.results import Step
from pykustomize.history.settings import is_secret_setting, traced_back
from pykustomize.history.versions import Blame, BlamedValue
from pykustomize.kustomize.observer import FieldPlace, is_in_resource

_UNKNOWN = Blame(None, "a source that cannot be traced")


class ReleaseValues(ValueSettings):
    def __init__(self, past: Past, spec: helm.ReleaseSpec, chart: helm.Chart) -> None:
        super().__init__(spec, chart)
        self._past = past

    def sources(self, key: KeyPath) -> Iterator[BlamedValue]:
        """Yield where each value at or below a key was set last."""
        for path in leaf_paths(value_at(self.merged, key), key):
            if last := self.giver_of(path):
                yield BlamedValue(path, self._blame(last).place, bool(last.default_of))
            elif not self.is_helms_own(path):
                yield BlamedValue(path, None, False)

    def is_helms_own(self, key: KeyPath) -> bool:
        """Helm gives each subchart a mapping of globals, even if nobody wrote any."""
        return key[-1:] == ("global",) and not (value_at(self.merged, key) or self.settings(key))

    def steps(self, key: KeyPath) -> list[Step]:
        steps = [self._blame(each).as_step(each.value) for each in self.settings(key)]
        if self.giver_of(key) is None:
            steps.append(_UNKNOWN.as_step(value_at(self.merged, key)))
        return steps

    def _blame(self, setting: Setting) -> Blame:
        by = setting.default_of or _name_of_layer(setting.layer)
        return traced_back(self._past, Blame(setting.place, by))

    @lazy
    def _has_secrets(self) -> bool:
        """Whether a controller read any of the values from a Secret."""
        places = (
            place.child(*path)
            for values, place in self.layers
            if is_in_resource(place)
            for path in leaf_paths(values)
        )
        return any(is_secret_setting(self._past, place) for place in places)

    def comes_from_secret(self, key: KeyPath) -> bool:
        """Say whether a controller read a value at or below a key from a Secret."""
        paths = leaf_paths(value_at(self.merged, key), key)
        settings = (setting for path in paths for setting in self.settings(path))
        return self._has_secrets and any(is_secret_setting(self._past, s.place) for s in settings)


def _name_of_layer(place: Place) -> str:
    if isinstance(place.outer, FieldPlace):
        return f"values in {place.outer.resource.id}"
    return next((step for step in reversed(place.path) if isinstance(step, str)), "values file")
