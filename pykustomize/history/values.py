"""Which of a release's layers, and of its charts' defaults, gave each value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from pykustomize import helm, yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath, leaf_paths, value_at
from pykustomize.helm.coalesce import Coalescer
from pykustomize.helm.dependencies import resolve_dependencies
from pykustomize.helm.instance import Instance
from pykustomize.helm.spec import written_in
from pykustomize.history.compare import same
from pykustomize.history.copies import Past
from pykustomize.history.results import Step
from pykustomize.history.settings import is_secret_setting, traced_back
from pykustomize.history.versions import Blame, BlamedValue
from pykustomize.kustomize.observer import FieldPlace, is_in_resource

_UNKNOWN = "a source that cannot be traced"


class Setting(NamedTuple):
    """What one file or layer says of one key. A `value` of ABSENT takes the key away."""

    value: Any
    place: Place | None
    by: str
    is_default: bool = False


class ReleaseValues:
    def __init__(
        self, past: Past, spec: helm.ReleaseSpec, chart: helm.Chart, merged: dict[str, Any]
    ) -> None:
        self._past = past
        self.merged = _with_integers(merged)
        self.layers = [written for layer in spec.layers for written in layer.written(chart)]
        user_values = spec.user_values(chart, _ignore)
        self._root = resolve_dependencies(chart, user_values, Coalescer(chart.label), _ignore)
        self._written_defaults: dict[helm.Chart, list[helm.WrittenValues]] = {}

    def defaults(self) -> Any:
        return _with_integers(Coalescer(self._root.chart.label).coalesce(self._root, {}))

    def sources(self, key: KeyPath) -> Iterator[BlamedValue]:
        """Yield where each value at or below a key was set last."""
        for path in leaf_paths(value_at(self.merged, key), key):
            if not self.is_helms_own(path):
                last = self._history(path)[-1]
                yield BlamedValue(path, self._blame(last).place, last.is_default)

    def is_helms_own(self, key: KeyPath) -> bool:
        """Helm gives each subchart a mapping of globals, even if nobody wrote any."""
        return key[-1:] == ("global",) and not (value_at(self.merged, key) or self.settings(key))

    def steps(self, key: KeyPath) -> list[Step]:
        return [self._blame(each).as_step(each.value) for each in self._history(key)]

    def _history(self, key: KeyPath) -> list[Setting]:
        settings, value = self.settings(key), value_at(self.merged, key)
        is_explained = settings and same(settings[-1].value, value)
        return settings if is_explained else [*settings, Setting(value, None, _UNKNOWN)]

    def _blame(self, setting: Setting) -> Blame:
        return traced_back(self._past, Blame(setting.place, setting.by))

    @lazy
    def has_secrets(self) -> bool:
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
        return self.has_secrets and any(
            s.place and is_secret_setting(self._past, s.place) for s in settings
        )

    def settings(self, key: KeyPath) -> list[Setting]:
        """Return what is said of a key, the weakest first, up to what gave its final value."""
        final = value_at(self.merged, key)
        settings: list[Setting] = []
        for setting in (s for path in self._sharing(key) for s in self._settings_at(path)):
            if setting.value is None and final is ABSENT:
                settings.append(setting._replace(value=ABSENT))
            elif setting.value is not ABSENT or (settings and settings[-1].value is not ABSENT):
                settings.append(setting)
        if final == {} and settings and type(settings[-1].value) is dict:
            settings[-1] = settings[-1]._replace(value={})  # all that it had was null
        # A later layer can lose, as inline values do to the defaults with `valuesMerge: merge`.
        winners = [count for count, each in enumerate(settings, 1) if same(each.value, final)]
        return settings[: winners[-1]] if winners else settings

    def _sharing(self, key: KeyPath) -> Iterator[KeyPath]:
        """Yield a key and, for a subchart's global, the same global of each chart above."""
        yield key
        instance: Instance | None = self._root
        depth = 0
        while depth < len(key) and instance and (instance := _subchart(instance, key[depth])):
            depth += 1
        if key[depth : depth + 1] == ("global",):
            yield from (key[:above] + key[depth:] for above in reversed(range(depth)))

    def _settings_at(self, key: KeyPath) -> Iterator[Setting]:
        yield from self._defaults_at(self._root, key)
        for values, place in self.layers:
            yield from _setting_in(values, key, place, _name_of_layer(place))

    def _defaults_at(self, instance: Instance, key: KeyPath) -> Iterator[Setting]:
        for name, imported in _imported_keys(instance, key):
            exporter = _subchart(instance, name)
            settings = [*self._defaults_at(exporter, imported)] if exporter else []
            settings += self._own_default(instance.chart, (name, *imported))
            yield from (each._replace(by=f"import-values of {instance.name}") for each in settings)
        if key and (subchart := _subchart(instance, key[0])):
            yield from self._defaults_at(subchart, key[1:])
        yield from self._own_default(instance.chart, key)

    def _own_default(self, chart: helm.Chart, key: KeyPath) -> Iterator[Setting]:
        if chart not in self._written_defaults:
            self._written_defaults[chart] = _written_defaults(chart)
        for values, place in self._written_defaults[chart]:
            settings = _setting_in(values, key, place, f"default of {chart.name}")
            yield from (each._replace(is_default=True) for each in settings)


def _written_defaults(chart: helm.Chart) -> list[helm.WrittenValues]:
    match chart.default_files:
        case [(file, data)] if b"\n---" not in data:  # one document, which was read already
            return [helm.WrittenValues(chart.values, Place(file, yaml.decode(data, file)))]
    return [each for file, data in chart.default_files for each in written_in(file, data)]


def _name_of_layer(place: Place) -> str:
    if isinstance(place.outer, FieldPlace):
        return f"values in {place.outer.resource.id}"
    return next((step for step in reversed(place.path) if isinstance(step, str)), "values file")


def _setting_in(node: Any, key: KeyPath, place: Place, by: str) -> Iterator[Setting]:
    """Mappings merge, so one that lacks the key says nothing. Any other value replaces it whole."""
    replaces = False
    for depth, step in enumerate(key):
        replaces = replaces or type(node) is not dict
        node = value_at(node, (step,))
        if node is ABSENT:
            if replaces:
                yield Setting(ABSENT, place.child(*key[:depth]), by)
            return
    yield Setting(_with_integers(node), place.child(*key), by)


def _subchart(instance: Instance, name: str | int) -> Instance | None:
    return next((each for each in instance.subcharts if each.name == name), None)


def _imported_keys(instance: Instance, key: KeyPath) -> Iterator[tuple[str, KeyPath]]:
    """Yield each subchart and key that `import-values` copies to a key, the weakest first."""
    for dependency in reversed(instance.dependencies or ()):
        for entry in reversed(dependency["ImportValues"]):
            parent = tuple(filter(None, entry["parent"].split(".")))
            if key[: len(parent)] == parent:
                yield dependency["Name"], (*entry["child"].split("."), *key[len(parent) :])


def _with_integers(node: Any) -> Any:
    """Helm holds every number as a float, but users wrote `3` and not `3.0`."""
    if isinstance(node, dict):
        return {key: _with_integers(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_with_integers(item) for item in node]
    return int(node) if type(node) is float and node.is_integer() else yaml.to_plain(node)


def _ignore(warning: str) -> None:
    """The build has warned already."""
