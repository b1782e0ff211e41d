"""Finds given texts in other text, and covers them. `secrets/` decides which those are."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import quote, quote_plus

from pykustomize.kube.fields import texts_in
from pykustomize.kube.resource import Resource, ResourceId

MASK = "(hidden)"

Span = tuple[int, int]

_SHORTEST_COPY = 8  # A shorter text, such as `admin`, is too likely to stand elsewhere by chance.
_START = 4  # how many characters of a text it is indexed by
_LONGEST_ENCODED = 4096  # what is longer is a file, which nobody puts into a URL
_GO_ESCAPES = str.maketrans({"&": r"\u0026", "<": r"\u003c", ">": r"\u003e"})


def covered(text: str, spans: Iterable[Span]) -> str:
    """Put MASK in place of each span. The lines stay as many, unless nothing else is left."""
    shown, hidden, end = list[str](), list[str](), 0
    for start, stop in sorted(spans):
        if start > end or not hidden:
            shown.append(text[end:start])
            hidden.append(text[start:stop])
        else:
            hidden[-1] += text[end:stop]
        end = max(end, stop)
    if not hidden:
        return text
    masks = (re.sub(r"\S(?:.*\S)?", MASK, each) for each in hidden)
    result = "".join(before + mask for before, mask in zip(shown, masks, strict=True)) + text[end:]
    return result if result.replace(MASK, "").strip() else MASK


class TextSearch:
    """Finds any of many texts, in a time that does not grow with their number.

    A text is also found indented or folded anew, and escaped as in JSON, YAML or a URL.
    A short one is found only as a whole word.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._originals: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = {}
        for text in set(texts):
            for form in filter(None, map(_squeezed, _forms(text))):
                self._originals[form] = text
                self._lengths.setdefault(form[:_START], set()).add(len(form))
        self._start_sizes = set(map(len, self._lengths))

    def spans(self, text: str) -> list[Span]:
        return [span for _, span in self.matches(text)]

    def matches(self, text: str) -> Iterator[tuple[str, Span]]:
        """Yield each of the texts that is found, and where."""
        squeezed = _squeezed(text) if self._lengths else ""
        starts = [
            (at, start)
            for size in self._start_sizes
            for at in range(len(squeezed) - size + 1)
            if (start := squeezed[at : at + size]) in self._lengths
        ]
        positions: list[int] = []
        for at, start in starts:
            for length in self._lengths[start]:
                original = self._originals.get(squeezed[at : at + length])
                if original is None or at + length > len(squeezed):
                    continue
                positions = positions or [n for n, each in enumerate(text) if not each.isspace()]
                span = positions[at], positions[at + length - 1] + 1
                if len(original) >= _SHORTEST_COPY or _is_whole_word(text, *span):
                    yield original, span

    def hidden_in(self, text: str) -> str:
        return covered(text, self.spans(text))


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _forms(text: str) -> set[str]:
    forms = {text}
    if len(text) <= _LONGEST_ENCODED:
        data = text.strip().encode(errors="replace")
        forms |= {quote(data), quote(data, ""), quote_plus(data), text.replace("'", "''")}
    escaped = json.dumps(text.strip(), ensure_ascii=False)[1:-1]
    return forms | {escaped, escaped.translate(_GO_ESCAPES), json.dumps(text.strip())[1:-1]}


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())


def from_base64(text: str) -> str:
    """Return the text that some base64 encodes, or nothing if it encodes none."""
    with suppress(ValueError):
        return base64.b64decode(_squeezed(text), validate=True).decode()
    return ""


def data_of_secrets(resources: Iterable[Resource]) -> Iterator[str]:
    """Yield each value of the Secrets among some resources, as it is and in base64."""
    for secret in (each.body for each in resources if each.id.kind == "Secret"):
        for text in texts_in(secret.get("stringData")).values():
            yield from (text.strip(), base64.b64encode(text.encode(errors="replace")).decode())
        for text in texts_in(secret.get("data")).values():
            yield from (text, from_base64(text).strip())


def search_for_copies(texts: Iterable[str], ids: Iterable[ResourceId]) -> TextSearch:
    """A Secret often holds the name of a host or a database too, which is in plain view anyway."""
    long = {text for text in texts if len(text) >= _SHORTEST_COPY}
    search = TextSearch(long)
    names = "/".join(f"{each.name}.{each.namespace}" for each in ids)
    in_view = {text for text, _ in search.matches(names)}
    return TextSearch(long - in_view) if in_view else search
