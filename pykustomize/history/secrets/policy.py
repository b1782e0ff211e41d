"""Hides the secrets of some builds in whatever is shown of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from pykustomize.base.findings import Finding
from pykustomize.base.lazy import lazy
from pykustomize.base.trees import ABSENT, KeyPath, is_leaf, value_at, walk
from pykustomize.history.masking import (
    MASK,
    Span,
    TextSearch,
    covered,
    data_of_secrets,
    search_for_copies,
)
from pykustomize.history.secrets import looks
from pykustomize.history.secrets.names import is_distinctive, is_harmless
from pykustomize.history.secrets.spots import Spot, spans_in
from pykustomize.history.timeline import Field, is_secret_edit
from pykustomize.history.versions import Copy, Edit
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.observer import holder_of
from pykustomize.yaml import text_of

if TYPE_CHECKING:
    from pykustomize.history.charts import TracedRelease
    from pykustomize.history.recorder import Recorder
    from pykustomize.kustomize.run import Built

_END_OF_KEY = re.compile(f"-----END {looks.KEY_MARK}")
_BASE64_DIGITS = re.compile(r"[A-Za-z0-9+/]+[\"']?")
_NO_VALUES = ("", "=", "PQ==")  # A line that ends in "==" has the value "=", here also in base64.
_LINE_OF_A_KEY = re.compile(
    r"(?<![A-Za-z0-9+/])(?=[A-Za-z+/]*\d)(?=[a-z0-9+/]*[A-Z])[A-Za-z0-9+/]{60,}"
)


class Secrets:
    """The secrets of one build or, for `diff`, of both sides. A chart is traced only on demand."""

    def __init__(self, *builds: tuple[Built, Recorder]) -> None:
        self._builds = builds
        self._resources = [each for built, _ in builds for each in built.resources]
        self._numbers: dict[str, int] = {}

    def in_objects(self, *resources: Resource) -> Hider:
        """Return what hides the secrets in an object, or in its old and its new form."""
        own = (part for each in resources for part in Spot(each.body).secret_parts())
        ids = (each.id for each in resources)
        searches = [self._data, search_for_copies(filter(is_distinctive, own), ids)]
        for resource in resources:
            printers = (recorder.release_of.get(resource) for _, recorder in self._builds)
            searches += (each.secrets.copies for each in printers if each)
            searches += (each.secrets.as_given for each in self._releases_set_by(resource))
        return Hider(list(dict.fromkeys(searches)), self._numbers)

    def in_values(self, release: TracedRelease) -> Hider:
        return Hider([self._data, release.secrets.copies], self._numbers)

    def in_message(self, text: str) -> str:
        """A message names keys, as in `password: must be text`, so names tell nothing in it."""
        lines_of_keys = (match.span() for match in _LINE_OF_A_KEY.finditer(text))
        spans = [*looks.private_keys(text), *looks.logins(text), *lines_of_keys]
        copies = (span for span in self._data.spans(text) if is_distinctive(text[slice(*span)]))
        return covered(text, [*spans, *copies])

    def in_finding(self, finding: Finding) -> Finding:
        return finding._replace(
            object=self.in_message(finding.object),
            field=self.in_message(finding.field),
            message=self.in_message(finding.message),
            advice=self.in_message(finding.advice),
        )

    @lazy
    def _data(self) -> TextSearch:
        """Finds the data of the Secrets, and the passwords within it."""
        data = {text for text in data_of_secrets(self._resources) if not is_harmless(text)}
        parts = (text[start:end] for text in data for start, end in spans_in(text))
        passwords = (each for part in parts for each in (part, part.partition(":")[2]))
        ids = (
            each.id
            for built, recorder in self._builds
            for each in built.resources
            if not _is_named_after_secret(each, recorder)
        )
        return search_for_copies([*data, *filter(is_distinctive, passwords)], ids)

    def _releases_set_by(self, resource: Resource) -> Iterator[TracedRelease]:
        """Yield the releases whose values an object holds, or may pass down in a patch."""
        if resource.id.kind != "ConfigMap" and resource not in self._owners:
            return
        holds, is_above = self._givers
        yield from holds.get(resource, ())
        if below := is_above.get(resource):
            text = "\n".join(text_of(node) for _, node in walk(resource.body) if is_leaf(node))
            for release in below:
                values = (text_of(node) for _, node in walk(release.values.user_values))
                if any(is_distinctive(value) and value in text for value in values):
                    yield release

    @lazy
    def _owners(self) -> set[Resource]:
        return {part.owner for built, _ in self._builds for part in built.parts}

    @lazy
    def _givers(self) -> tuple[_Releases, _Releases]:
        """The releases by the objects that hold their values, and by those that deploy these."""
        holds: _Releases = {}
        is_above: _Releases = {}
        for built, recorder in self._builds:
            if not built.parts:
                continue
            owners = {each: part.owner for part in built.parts for each in part.resources}
            for release in recorder.releases:
                places = (holder_of(layer.place) for layer in release.values.layers)
                for holder in {place.resource for place in places if place}:
                    holds.setdefault(holder, []).append(release)
                    for owner in _chain(holder, owners):
                        is_above.setdefault(owner, []).append(release)
        return holds, is_above


_Releases = dict[Resource, list["TracedRelease"]]


def _is_named_after_secret(resource: Resource, recorder: Recorder) -> bool:
    """Say whether a copy, such as a Flux variable, put a secret into a resource's name."""
    name = ("metadata", "name")
    was_renamed = any(
        isinstance(new.cause, Copy) and value_at(old.body, name) != value_at(new.body, name)
        for old, new in pairwise(recorder.versions.get(resource, ()))
    )
    return was_renamed and recorder.fields(resource).nearest(name).holds_secret()


def _chain(resource: Resource, owners: dict[Resource, Resource]) -> Iterable[Resource]:
    """Return the object that deploys one, the one that deploys that, and so on."""
    chain: list[Resource] = []
    while resource in owners and (resource := owners[resource]) not in chain:
        chain.append(resource)
    return chain


class Hider:
    """Hides the secrets in one object, or in one release's values."""

    def __init__(self, searches: Sequence[TextSearch], numbers: dict[str, int]) -> None:
        self._searches = searches
        self._numbers = numbers
        self._copies: dict[str, list[Span]] = {}

    def whole(self, body: Any, resource: Resource, recorder: Recorder) -> Any:
        """Return a copy of a resource's plain body, with each key and item in its place."""
        versions = recorder.versions.get(resource, ())
        has_copies = any(isinstance(version.cause, Copy) for version in versions)
        return self.tree(Spot(body), recorder.fields(resource) if has_copies else None)

    def step(self, field: Field, edit: Edit, final: Spot) -> Any:
        """Return the value that a field got from one of its edits. `final` is where it ends up."""
        if edit.new is ABSENT:
            return ABSENT
        spot = Spot(edit.body).at(edit.path)
        if is_harmless(text_of(edit.new)) and not is_secret_edit(edit):
            return self.tree(spot)
        ends_hidden = self.tree(final) == MASK
        return self.tree(spot._replace(is_data=True) if ends_hidden else spot, field)

    def value(self, release: TracedRelease, key: KeyPath, value: Any) -> Any:
        """Return a value that one of a release's keys has, or had in some layer."""
        spot = Spot(release.values.merged).at(key)._replace(node=value)
        return self.tree(
            spot._replace(is_data=True) if release.secrets.includes(key, value) else spot
        )

    def tree(self, spot: Spot, field: Field | None = None) -> Any:
        """`field` is the history of the spot, which knows what was copied into it."""
        node = spot.node
        if type(node) is dict:
            return {
                shown: self.tree(spot.below(key), field and field.keys.get(key))
                for key, shown in self.keys(node).items()
            }
        if type(node) is list:
            return [self.tree(spot.below(n), field and field.item(n)) for n in range(len(node))]
        if node is None:
            return None
        if spot.is_secret:
            return MASK
        text = text_of(node)
        spans = list(self._copies_in(text))
        if field:
            spans += field.secret_spans(text)
        if isinstance(node, str):
            spans += spot.spans()
        return covered(text, spans) if spans else node

    def keys(self, mapping: Mapping[str, Any]) -> dict[str, str]:
        """Return how each key is shown. One that is hidden has a number, to stay apart."""
        hidden = {key for key in mapping if self._is_secret_key(str(key))}
        # Each line of a private key that is pasted into an env file becomes a key.
        if any(_END_OF_KEY.match(str(key)) for key in mapping):
            hidden |= {
                key
                for key, value in mapping.items()
                if value in _NO_VALUES and _BASE64_DIGITS.fullmatch(str(key))
            }
        return {key: self._numbered(key) if key in hidden else key for key in mapping}

    def _numbered(self, key: str) -> str:
        return f"{MASK} {self._numbers.setdefault(key, len(self._numbers) + 1)}"

    def _is_secret_key(self, key: str) -> bool:
        if _LINE_OF_A_KEY.match(key) or any(looks.private_keys(key)) or any(looks.logins(key)):
            return True
        return any(is_distinctive(key[start:end]) for start, end in self._copies_in(key))

    def _copies_in(self, text: str) -> list[Span]:
        if text not in self._copies:
            plain = [span for search in self._searches for span in search.spans(text)]
            self._copies[text] = [*plain, *looks.in_base64(text, self._copies_in)]
        return self._copies[text]
