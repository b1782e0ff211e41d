"""Works out which of a release's values are secret, and what its templates made of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.base.lazy import lazy
from pykustomize.base.trees import ABSENT, KeyPath, walk
from pykustomize.helm.finished import charts_in
from pykustomize.helm.templates import LineSource
from pykustomize.history.masking import TextSearch, from_base64, search_for_copies
from pykustomize.history.secrets.names import is_distinctive, is_harmless
from pykustomize.history.secrets.spots import Spot
from pykustomize.kube.resource import ResourceId
from pykustomize.yaml import text_of

if TYPE_CHECKING:
    from pykustomize.history.charts import Printed, TracedRelease

_WORD = re.compile(r"[^\W_]+")
_PORT = re.compile(r"(?:\bp|P)orts?\b")
_SMALLEST_SECRET_NUMBER = 1000


class _Datum(NamedTuple):
    """One entry of a Secret that the release prints."""

    key: str
    text: str
    lines: list[LineSource]


class SecretValues:
    """A value is secret if it goes into a Secret, comes from one, or has a telling name.

    The trace says which lines such a value may have gone into. It can lose a value, and a line can
    print several fields. So a text on those lines is still shown if all its words are public: they
    stand in a template, a key, or a value that is no secret. No encoding of a secret is like that.
    """

    def __init__(self, release: TracedRelease) -> None:
        self._release = release
        self._values = dict(Spot(release.values.merged).leaves())

    def includes(self, key: KeyPath, value: Any) -> bool:
        """Say whether to hide a value that a key has, or had in some layer."""
        is_secret_key = key in self._secrets or self._goes_into_secret(key, value)
        if is_secret_key and not is_harmless(text_of(value)):
            return True
        return not self.are_known and key not in self._printed_openly and _may_be_secret(key, value)

    @lazy
    def as_given(self) -> TextSearch:
        """Finds the secret values, however short, in an object that gives them to the release."""
        return TextSearch(self._texts)

    @lazy
    def copies(self) -> TextSearch:
        """Finds those that cannot stand somewhere by chance."""
        texts = [*self._texts, *self._keys_made_of_secrets()]
        return search_for_copies(filter(is_distinctive, texts), self._ids)

    def _keys_made_of_secrets(self) -> Iterator[str]:
        if not self.exist:
            return
        for printed in self._templated:
            for path, _ in walk(printed.body):
                if path and isinstance(path[-1], str) and not self._has_public_words(path[-1]):
                    lines = printed.line_sources(path, whole=False)
                    if any(key in self._secrets for line in lines for key in line.values):
                        yield path[-1]

    @lazy
    def are_known(self) -> bool:
        """False if a Secret got what can be neither traced nor read. It may be any value."""
        return all(self._has_public_words(self._known_search.hidden_in(x)) for x in self._lost)

    @property
    def exist(self) -> bool:
        return bool(self._secrets)

    def may_be_in(self, line: LineSource) -> bool:
        """Say whether a line printed a secret value, or values that the trace lost."""
        return not line.complete or not self._secret_paths.isdisjoint(line.values)

    def is_public(self, text: str) -> bool:
        return self._has_public_words(text) and not self._known_search.spans(text)

    @lazy
    def _texts(self) -> set[str]:
        """The secret values, also those that a later layer replaced."""
        values = [(key, spot.node) for key, spot in self._values.items()]
        settings = self._release.values.all_settings
        values += ((key, each.value) for key in self._secrets for each in settings(key))
        return {text_of(each) for key, each in values if _is_set(each) and self.includes(key, each)}

    @lazy
    def _known_search(self) -> TextSearch:
        return TextSearch(self._secrets.values())

    @lazy
    def _secrets(self) -> dict[KeyPath, str]:
        """The text of each value that is known to be secret."""
        texts = {
            key: text_of(spot.node) for key, spot in self._values.items() if _is_set(spot.node)
        }
        in_lost = TextSearch(texts.values() if self._lost else ())
        read = {text for lost in self._lost for text, _ in in_lost.matches(lost)}
        secrets = {
            key: text
            for key, text in texts.items()
            if (spot := self._values[key]).is_secret
            or self._release.values.comes_from_secret(key)
            or self._goes_into_secret(key, spot.node)
            or (text in read and self._is_private(key, spot.node))
        }
        # An anchor, an import or a global gives one value to several keys.
        shared = {text for key, text in secrets.items() if is_distinctive(text) or "global" in key}
        return secrets | {key: text for key, text in texts.items() if text in shared}

    def _goes_into_secret(self, key: KeyPath, value: Any) -> bool:
        is_printed = any(key[:depth] in self._keys_in_secrets for depth in range(len(key) + 1))
        return is_printed and self._is_private(key, value)

    def _is_private(self, key: KeyPath, value: Any) -> bool:
        """A Secret's URL also holds the name of a Service, which is in plain view anyway."""
        return _may_be_secret(key, value) and f"-{text_of(value)}-" not in self._names

    @property
    def _templated(self) -> list[Printed]:
        return [each for each in self._release.objects if not each.manifest.is_crd_file]

    @lazy
    def _ids(self) -> list[ResourceId]:
        return [ResourceId.of(each.body) for each in self._release.objects]

    @lazy
    def _names(self) -> str:
        """What is in plain view, each between dashes, so that its parts are too."""
        names = [text for each in self._ids for text in (each.name, each.namespace)]
        names += [self._release.spec.options.namespace, *(datum.key for datum in self._data)]
        return f"-{'- -'.join(names)}-"

    @lazy
    def _secret_paths(self) -> set[KeyPath]:
        """The secret keys, and all above them."""
        return {key[:depth] for key in self._secrets for depth in range(len(key) + 1)}

    @lazy
    def _data(self) -> list[_Datum]:
        return [
            _Datum(str(path[-1]), text_of(spot.node), printed.line_sources(path))
            for printed in self._templated
            if "Secret" in printed.manifest.text
            for path, spot in Spot(printed.body).leaves()
            if spot.is_data and _is_set(spot.node)
        ]

    @lazy
    def _keys_in_secrets(self) -> set[KeyPath]:
        return {key for datum in self._data for line in datum.lines for key in line.values}

    @lazy
    def _lost(self) -> list[str]:
        """What is in the Secrets where the trace may have lost a value."""
        lost = (each for each in self._data if not all(line.complete for line in each.lines))
        return [from_base64(each.text) or each.text for each in lost]

    @lazy
    def _printed_openly(self) -> set[KeyPath]:
        lines = (line for lines in self._release.trace.values() for line in lines)
        return {key for line in lines for key in line.values} - self._secrets.keys()

    def _has_public_words(self, text: str) -> bool:
        return self._public_words.issuperset(_WORD.findall(text.lower()))

    @lazy
    def _public_words(self) -> set[str]:
        return set(_WORD.findall(" ".join(self._public_texts()).lower()))

    def _public_texts(self) -> Iterator[str]:
        yield from ("true false null hidden", self._release.name, self._names)
        for _, chart in charts_in(self._release.chart):
            yield str(chart.metadata)
            yield from (data.decode(errors="replace") for data in chart.templates.values())
        for key, spot in self._values.items():
            yield from map(str, key)
            if key not in self._secrets:
                yield str(spot.node)


def _is_set(value: Any) -> bool:
    return (
        type(value) is not bool
        and value not in (None, ABSENT, {}, [])
        and not is_harmless(str(value))
    )


def _may_be_secret(key: KeyPath, value: Any) -> bool:
    if type(value) in (int, float):
        return abs(value) >= _SMALLEST_SECRET_NUMBER and not _PORT.search(str(key[-2:]))
    return _is_set(value)
