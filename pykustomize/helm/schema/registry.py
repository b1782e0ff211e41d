"""A chart's schema, the documents that it refers to, and where each reference leads."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from pykustomize import limits
from pykustomize.base.field_paths import read_pointer
from pykustomize.errors import ChartError, LimitError
from pykustomize.helm.schema.dialects import LATEST, SchemaDialect, standard_dialect
from pykustomize.helm.schema.index import (
    Index,
    InvalidSchemaError,
    SchemaResource,
    join_url,
    reference_keywords,
    too_deep,
)
from pykustomize.sources.urls import display_url, is_http_url

_ROOT_URL = "file:///values.schema.json"


class Registry:
    def __init__(
        self, data: bytes, fetch_url: Callable[[str], bytes], warn: Callable[[str], None]
    ) -> None:
        self._fetch_url = fetch_url
        self._warn = warn
        self._documents = {_ROOT_URL: _parse(data, _ROOT_URL)}
        self.index = Index(self._dialect_at)
        self.root = self._resource_at(_ROOT_URL).root
        self.targets: dict[tuple[int, str], Any] = {}
        """The schema that a keyword of a schema refers to. A Dialect stands for a meta-schema."""
        self._link()
        # A registry may outlive its render. It must not keep that alive, nor refer to itself.
        del self._fetch_url, self._warn, self.index.dialect_at

    @property
    def is_self_contained(self) -> bool:
        """Whether the schema needed no other document, so that it can serve another render."""
        return len(self._documents) == 1

    def _link(self) -> None:
        """Like Helm, resolve references that no value needs, but none in unused definitions."""
        pending, seen = [self.root], set()
        while pending:
            schema = pending.pop()
            if type(schema) is not dict or id(schema) in seen:
                continue
            seen.add(id(schema))
            resource = self.index.resource_of[id(schema)]
            pending.append(resource.root)
            if schema is resource.root:
                pending += [each for each in resource.anchors.values() if "$dynamicAnchor" in each]
            pending += self.index.referrers_within.get(id(schema), ())
            for keyword in reference_keywords(schema, resource.dialect):
                target = self._resolve(schema[keyword], resource)
                self.targets[id(schema), keyword] = target
                pending.append(target)

    def _resolve(self, reference: str, resource: SchemaResource) -> Any:
        address, _, fragment = reference.partition("#")
        try:
            if address:
                url = join_url(resource.url, address)
                if not fragment and (dialect := standard_dialect(url)):
                    return dialect
                resource = self._resource_at(url)
            if "%" in fragment:
                from urllib.parse import unquote

                fragment = unquote(fragment)
            if fragment[:1] in ("", "/"):
                return self._follow_pointer(fragment, resource)
            return resource.anchors[fragment]
        except LookupError:
            raise ChartError(f"the reference {display_url(reference)} leads to nothing") from None
        except InvalidSchemaError as error:
            raise ChartError(f"not a valid schema: {display_url(reference)}{error}") from None

    def _follow_pointer(self, pointer: str, resource: SchemaResource) -> Any:
        node = resource.root
        for step in read_pointer(pointer):
            if type(node) is list and step.isdecimal() and len(step) < 10:
                node = node[int(step)]
            elif type(node) is dict:
                resource = self.index.resource_of.get(id(node), resource)
                node = node[step]
            else:
                raise LookupError
        # A reference may lead to a place that the draft does not know to hold schemas.
        if id(node) not in self.index.resource_of:
            self.index.add(node, resource)
        return node

    def _resource_at(self, url: str) -> SchemaResource:
        try:
            return self.index.by_url.get(url) or self.index.add_document(self._document(url), url)
        except InvalidSchemaError as error:
            place = "" if url == _ROOT_URL else display_url(url)
            raise ChartError(f"not a valid schema: {place}#{error}") from None

    def _dialect_at(self, url: str, visited: tuple[str, ...] = ()) -> SchemaDialect:
        if dialect := standard_dialect(url):
            return dialect
        if url in visited:
            raise ChartError(f"$schema {display_url(url)} is not one of the drafts 4 to 2020-12")
        meta = self._document(url.partition("#")[0])
        if type(meta) is not dict or type(meta.get("$schema")) is not str:
            return LATEST
        dialect = self._dialect_at(meta["$schema"], (*visited, url))
        if dialect.draft >= 2019 and type(meta.get("$vocabulary")) is dict:
            return dialect.with_vocabularies(meta["$vocabulary"])
        return dialect

    def _document(self, url: str) -> Any:
        if url not in self._documents:
            if len(self._documents) > limits.SCHEMA_DOCUMENTS:
                limit = limits.SCHEMA_DOCUMENTS
                raise LimitError(f"the schema refers to more than the limit of {limit} documents")
            self._documents[url] = self._load(url)
        return self._documents[url]

    def _load(self, url: str) -> Any:
        if is_http_url(url):
            return _parse(self._fetch_url(url), url)
        if url.startswith("urn:"):
            self._warn(f"{url} cannot be fetched, so it allows any value")
            return True
        raise ChartError(
            f"cannot follow the reference to {display_url(url).removeprefix('file:///')}: a schema "
            "may refer to its own parts and to http or https URLs, but not to other files"
        )


def _parse(data: bytes, url: str) -> Any:
    def refuse(name: str) -> None:
        raise ValueError(f"{name} is not a number")

    file = None if url == _ROOT_URL else display_url(url)
    try:
        return json.loads(data.decode("utf-8", "replace"), parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise ChartError(f"invalid JSON: {error.msg.lower()}", file, error.lineno) from None
    except ValueError as error:
        raise ChartError(f"invalid JSON: {error}", file) from None
    except RecursionError:
        raise too_deep()._at(file) from None
