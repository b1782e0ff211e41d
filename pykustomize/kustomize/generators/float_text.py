"""Finds whole numbers that a chart printed into text as floats.

Helm reads each number of a values file as a float, and Go prints those from a million up with an
exponent. So `tag: 20260314` gives the image `web:2.0260314e+07`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pykustomize import helm, yaml
from pykustomize.base.field_paths import spelled
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake
from pykustomize.base.trees import KeyPath
from pykustomize.helm.finished import FinishedRelease, PrintedObject, entries_in, objects_of
from pykustomize.kustomize.generators.exponents import decoded_fields
from pykustomize.kustomize.rules import FLOAT_TEXT

# It must stand alone, since a long run of base64 can hold anything.
_ANY_FLOAT = r"(?<![\w.+/])[1-9](?:\.\d+)?e\+[0-2]\d(?![\w+/])"
_SMALLEST_WITH_EXPONENT = 1e6


class _Field(NamedTuple):
    owner: PrintedObject
    path: KeyPath
    text: str


def float_texts(
    spec: helm.ReleaseSpec, chart: helm.Chart, rendering: helm.Rendering
) -> list[Mistake]:
    """Return a mistake for each value, and for each field where no value is to blame."""
    search = _Search(FinishedRelease(spec, chart, rendering))
    found: dict[KeyPath, Mistake] = {}
    for field in _fields_with_exponents(rendering):
        for path, mistake in search.mistakes_in(field):
            found.setdefault(path, mistake)
    return list(found.values())


def _fields_with_exponents(rendering: helm.Rendering) -> Iterator[_Field]:
    for owner in objects_of(rendering):
        fields = dict(entries_in(owner.body)) if "e+" in owner.manifest.text else {}
        for path, value in (fields | decoded_fields(owner.body)).items():
            # These hold only text, and so even a bare number is text there.
            is_text = isinstance(value, str) or _holds_only_text(path)
            text = f"{path[-1]}: {yaml.text_at(value) if is_text else ''}"
            if "e+" in text:
                yield _Field(owner, path, text)


def _holds_only_text(path: KeyPath) -> bool:
    return path[-3:-1] in (("metadata", "annotations"), ("metadata", "labels"))


class _Search:
    def __init__(self, release: FinishedRelease) -> None:
        self._release = release

    def mistakes_in(self, field: _Field) -> Iterator[tuple[KeyPath, Mistake]]:
        for number, keys in self._keys_by_number.items():
            if number in field.text:
                is_plain = len(keys) == 1 and not self._release.has_text(number)
                for key in keys if is_plain else self._printed(keys, number, field):
                    yield key, self._of_value(key, field)
        for number in re.findall(_ANY_FLOAT, field.text):
            is_whole = float(number).is_integer()
            if (
                is_whole
                and number not in self._keys_by_number
                and not self._release.has_text(number)
            ):
                yield (field.owner.name, *field.path), self._of_computed(field)

    @lazy
    def _keys_by_number(self) -> dict[str, list[KeyPath]]:
        """The values that are whole numbers with an exponent, by how Go prints them."""
        keys = defaultdict(list)
        for path, value in self._release.final_values.items():
            if (
                type(value) is float
                and abs(value) >= _SMALLEST_WITH_EXPONENT
                and value.is_integer()
            ):
                keys[yaml.format_float(abs(value))].append(path)
        return keys

    @lazy
    def _trace(self) -> helm.Trace:
        trace: helm.Trace = {}
        self._release.render_again(self._release.user_values, trace=trace)
        return trace

    def _printed(self, keys: list[KeyPath], number: str, field: _Field) -> list[KeyPath]:
        """Several values have the number, or some text has it too. A trace tells them apart."""
        sources = field.owner.sources_of(field.path, self._trace, lambda line: number in line)
        printed = {key for source in sources for key in source.values}
        found = [key for key in keys if any(key[: len(each)] == each for each in printed)]
        is_followed = all(source.complete for source in sources)
        return found or ([] if is_followed or self._release.has_text(number) else keys[:1])

    def _of_value(self, key: KeyPath, field: _Field) -> Mistake:
        setting = self._release.giver_of(key)
        if setting and not setting.default_of:
            key, place, advice = setting.key, setting.place, "put it in quotes"
        else:
            place = self._release.spec.place
            advice = "that is the chart's default, so set it yourself, in quotes"
        message = f"the whole number at {spelled(key)} {_what_happened(field)}"
        return self._mistake(place, message, advice, key)

    def _of_computed(self, field: _Field) -> Mistake:
        message = f"a whole number from {field.owner.manifest.template} {_what_happened(field)}"
        advice = "have the template pass it through int64, or set the field with a patch"
        return self._mistake(self._release.spec.place, message, advice)

    def _mistake(self, place: Place, message: str, advice: str, key: KeyPath = ()) -> Mistake:
        return Mistake(FLOAT_TEXT, self._release.subject, place, message, advice, key)


def _what_happened(field: _Field) -> str:
    where = f"{spelled(field.path)} of {field.owner.name}"
    return f"is printed with an exponent, in the style of 1e+06, into {where}"
