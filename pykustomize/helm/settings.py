"""Which of a release's layers, and of its charts' defaults, gave each value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from pykustomize import yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath, map_leaves, value_at
from pykustomize.helm.chart import Chart, Instance
from pykustomize.helm.coalesce import Coalescer
from pykustomize.helm.dependencies import resolve_dependencies
from pykustomize.helm.spec import ReleaseSpec, WrittenValues, written_in
from pykustomize.helm.values import Table


class Setting(NamedTuple):
    """What one file or layer says of one key. A `value` of ABSENT takes the key away."""

    value: Any
    key: KeyPath
    """As it is written, which for a subchart's default or global is not its whole path."""
    layer: Place
    default_of: str = ""
    """For what a chart itself says, how it does: `default of db`, or `import-values of shop`."""

    @property
    def place(self) -> Place:
        return self.layer.child(*self.key)


class ValueSettings:
    def __init__(self, spec: ReleaseSpec, chart: Chart) -> None:
        self.spec = spec
        self.chart = chart
        self._written_defaults: dict[Chart, list[WrittenValues]] = {}

    @lazy
    def layers(self) -> list[WrittenValues]:
        """What the user wrote, the weakest first."""
        return [written for layer in self.spec.layers for written in layer.written(self.chart)]

    @lazy
    def user_values(self) -> Table:
        return self.spec.user_values(self.chart, ignore_warning)

    @lazy
    def merged(self) -> Any:
        """`.Values`, but with whole numbers as they were written."""
        return self._over_defaults(self.user_values)

    def defaults(self) -> Any:
        return self._over_defaults({})

    def _over_defaults(self, values: Table) -> Any:
        return _with_integers(Coalescer(self.chart.label).coalesce(self._root, values))

    @lazy
    def _root(self) -> Instance:
        coalescer = Coalescer(self.chart.label)
        return resolve_dependencies(self.chart, self.user_values, coalescer, ignore_warning)

    def enabled_depth(self, path: KeyPath) -> int:
        """Count the subcharts on a path, up to the first that a condition or a tag turns off."""
        instance: Instance | None = self._root
        depth = 0
        while depth < len(path) and instance and (instance := _subchart(instance, path[depth])):
            depth += 1
        return depth

    def all_settings(self, key: KeyPath) -> list[Setting]:
        """Return all that is said of a key, the weakest first, whether or not it had an effect."""
        return [setting for path in self._sharing(key) for setting in self._settings_at(path)]

    def settings(self, key: KeyPath) -> list[Setting]:
        """Return what is said of a key, the weakest first, up to what gave its final value."""
        final = value_at(self.merged, key)
        settings: list[Setting] = []
        for setting in self.all_settings(key):
            if setting.value is None and final is ABSENT:
                settings.append(setting._replace(value=ABSENT))
            elif setting.value is not ABSENT or (settings and settings[-1].value is not ABSENT):
                settings.append(setting)
        if final == {} and settings and type(settings[-1].value) is dict:
            settings[-1] = settings[-1]._replace(value={})  # all that it had was null
        # A later layer can lose, as inline values do to the defaults with `valuesMerge: merge`.
        winners = [count for count, each in enumerate(settings, 1) if is_same(each.value, final)]
        return settings[: winners[-1]] if winners else settings

    def giver_of(self, key: KeyPath) -> Setting | None:
        """Return the setting that gave a key its final value, if that can be told."""
        settings, final = self.settings(key), value_at(self.merged, key)
        return settings[-1] if settings and is_same(settings[-1].value, final) else None

    def _sharing(self, key: KeyPath) -> Iterator[KeyPath]:
        """Yield a key and, for a subchart's global, the same global of each chart above."""
        yield key
        depth = self.enabled_depth(key)
        if key[depth : depth + 1] == ("global",):
            yield from (key[:above] + key[depth:] for above in reversed(range(depth)))

    def _settings_at(self, key: KeyPath) -> Iterator[Setting]:
        yield from self._defaults_at(self._root, key)
        for values, place in self.layers:
            yield from _setting_in(values, key, place)

    def _defaults_at(self, instance: Instance, key: KeyPath) -> Iterator[Setting]:
        for name, imported in _imported_keys(instance, key):
            exporter = _subchart(instance, name)
            settings = [*self._defaults_at(exporter, imported)] if exporter else []
            settings += self._own_default(instance.chart, (name, *imported))
            how = f"import-values of {instance.name}"
            yield from (each._replace(default_of=how) for each in settings)
        if key and (subchart := _subchart(instance, key[0])):
            yield from self._defaults_at(subchart, key[1:])
        yield from self._own_default(instance.chart, key)

    def _own_default(self, chart: Chart, key: KeyPath) -> Iterator[Setting]:
        if chart not in self._written_defaults:
            self._written_defaults[chart] = _written_defaults(chart)
        for values, place in self._written_defaults[chart]:
            yield from _setting_in(values, key, place, f"default of {chart.name}")


def _written_defaults(chart: Chart) -> list[WrittenValues]:
    match chart.default_files:
        case [(file, data)] if b"\n---" not in data:  # one document, which was read already
            return [WrittenValues(chart.values, Place(file, yaml.decode(data, file)))]
    return [each for file, data in chart.default_files for each in written_in(file, data)]


def _setting_in(node: Any, key: KeyPath, layer: Place, default_of: str = "") -> Iterator[Setting]:
    """Mappings merge, so one that lacks the key says nothing. Any other value replaces it whole."""
    replaces = False
    for depth, step in enumerate(key):
        replaces = replaces or type(node) is not dict
        node = value_at(node, (step,))
        if node is ABSENT:
            if replaces:
                yield Setting(ABSENT, key[:depth], layer, default_of)
            return
    yield Setting(_with_integers(node), key, layer, default_of)


def _subchart(instance: Instance, name: str | int) -> Instance | None:
    return next((each for each in instance.subcharts if each.name == name), None)


def _imported_keys(instance: Instance, key: KeyPath) -> Iterator[tuple[str, KeyPath]]:
    """Yield each subchart and key that `import-values` copies to a key, the weakest first."""
    for dependency in reversed(instance.dependencies or ()):
        for entry in reversed(dependency["ImportValues"]):
            parent = tuple(filter(None, entry["parent"].split(".")))
            if key[: len(parent)] == parent:
                yield dependency["Name"], (*entry["child"].split("."), *key[len(parent) :])


def is_same(value: Any, other: Any) -> bool:
    """Like `==`, but `true` is not `1`."""
    return bool(value == other) and isinstance(value, bool) == isinstance(other, bool)


def _with_integers(node: Any) -> Any:
    """Helm holds every number as a float, but users wrote `3` and not `3.0`."""
    return map_leaves(node, _as_written)


def _as_written(leaf: Any) -> Any:
    return int(leaf) if type(leaf) is float and leaf.is_integer() else yaml.to_plain(leaf)


def ignore_warning(warning: str) -> None:
    """The build has warned already."""
