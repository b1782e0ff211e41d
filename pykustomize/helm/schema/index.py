"""One walk over a schema, which checks that it is one and notes what references need.

Schemas stay the dicts that JSON gave. What is known about one is kept under its `id()`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.helm.schema.dialects import LATEST, SchemaDialect

if TYPE_CHECKING:
    from pykustomize.go.re2 import Regex

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_NEVER_APPLIED = ("definitions", "$defs", "contentSchema")
_SPECIAL = frozenset(
    (*_REFERENCES, "id", "$id", "$anchor", "$dynamicAnchor", "pattern", "patternProperties")
)


class SchemaResource:
    """A schema that has a URL of its own: a whole document, or a part with an `$id`."""

    __slots__ = ("anchors", "dialect", "root", "url")

    def __init__(self, url: str, root: Any, dialect: SchemaDialect) -> None:
        self.url = url
        self.root = root
        self.dialect = dialect
        self.anchors: dict[str, dict[str, Any]] = {}


class InvalidSchemaError(Exception):
    """`steps` lead from the fault up to the root, and are added as the error rises."""

    def __init__(self, problem: str, *steps: str | int | None) -> None:
        self.problem = problem
        self.steps = list(steps)

    def __str__(self) -> str:
        pointer = "".join(f"/{step}" for step in reversed(self.steps) if step is not None)
        return f"{pointer} {self.problem}"


class Index:
    """What one walk over some schemas finds: faults, resources, anchors, patterns, references."""

    def __init__(self, dialect_at: Callable[[str], SchemaDialect]) -> None:
        self.dialect_at = dialect_at
        self.by_url: dict[str, SchemaResource] = {}
        self.resource_of: dict[int, SchemaResource] = {}
        self.referrers_within: dict[int, list[dict[str, Any]]] = {}
        self.patterns: dict[str, Regex] = {}

    def add_document(
        self, document: Any, url: str, default: SchemaDialect = LATEST
    ) -> SchemaResource:
        resource = SchemaResource(url, document, self._own_dialect(document) or default)
        self.by_url[url] = resource
        self.add(document, resource)
        return resource

    def add(self, schema: Any, resource: SchemaResource, depth: int = 0) -> list[dict[str, Any]]:
        """Check a schema. Return the subschemas with references that apply when it does."""
        if type(schema) is not dict:
            if type(schema) is not bool or resource.dialect.draft == 4:
                raise InvalidSchemaError("must be a schema")
            return []
        if depth > limits.YAML_DEPTH:
            raise too_deep()
        special = not _SPECIAL.isdisjoint(schema)
        if special:
            resource = self._enter_resource(schema, resource)
        self.resource_of[id(schema)] = resource
        shapes, referrers = resource.dialect.shapes, []
        for keyword, argument in schema.items():
            shape = shapes.get(keyword)
            if shape is None:
                continue
            if not shape.fits(argument):
                raise InvalidSchemaError(f"must be {shape.description}", keyword)
            if shape.children is not None:
                for step, child in shape.children(argument):
                    try:
                        within = self.add(child, resource, depth + 1)
                    except InvalidSchemaError as error:
                        error.steps += step, keyword
                        raise
                    if within and keyword not in _NEVER_APPLIED:
                        referrers += within
        if resource.dialect.draft == 4:
            _check_exclusive_bounds(schema)
        if special:
            self._add_patterns(schema)
            if hides_siblings(schema, resource.dialect):
                referrers = []
            else:
                _add_anchors(schema, resource)
            if reference_keywords(schema, resource.dialect):
                referrers.append(schema)
        if referrers:
            self.referrers_within[id(schema)] = referrers
        return referrers

    def _own_dialect(self, schema: Any) -> SchemaDialect | None:
        url = schema.get("$schema") if type(schema) is dict else None
        return self.dialect_at(url) if type(url) is str else None

    def _enter_resource(self, schema: dict[str, Any], outer: SchemaResource) -> SchemaResource:
        """Return the resource that a schema begins, or else the one that it lies in."""
        dialect = self._own_dialect(schema) or outer.dialect
        address = _identifier(schema, dialect).partition("#")[0]
        if not address or hides_siblings(schema, dialect):
            return outer
        resource = outer if schema is outer.root else SchemaResource("", schema, dialect)
        resource.url = join_url(outer.url, address)
        if self.by_url.setdefault(resource.url, resource).root is not schema:
            raise InvalidSchemaError(f"repeats the identifier {resource.url}")
        return resource

    def _add_patterns(self, schema: dict[str, Any]) -> None:
        patterns = [*schema.get("patternProperties", ())]
        if "pattern" in schema:
            patterns.append(schema["pattern"])
        for pattern in (each for each in patterns if each not in self.patterns):
            self.patterns[pattern] = compile_pattern(pattern)


def compile_pattern(pattern: str) -> Regex:
    from pykustomize.go.re2 import compile_regex

    try:
        return compile_regex(pattern)
    except ValueError as error:
        problem = f"has the pattern {pattern!r}, which Go's syntax does not allow: {error}"
        raise InvalidSchemaError(problem) from None


def hides_siblings(schema: dict[str, Any], dialect: SchemaDialect) -> bool:
    """Before 2019, the keywords beside a `$ref` count for nothing."""
    return dialect.draft < 2019 and "$ref" in schema


def reference_keywords(schema: dict[str, Any], dialect: SchemaDialect) -> list[str]:
    return [keyword for keyword in _REFERENCES if keyword in schema and keyword in dialect.shapes]


def _identifier(schema: dict[str, Any], dialect: SchemaDialect) -> str:
    identifier = schema.get("id" if dialect.draft == 4 else "$id")
    return identifier if type(identifier) is str else ""


def _add_anchors(schema: dict[str, Any], resource: SchemaResource) -> None:
    dialect = resource.dialect
    names = [schema.get(key) for key in ("$anchor", "$dynamicAnchor") if key in dialect.shapes]
    for name in (*names, _identifier(schema, dialect).partition("#")[2]):
        if name and name[0] != "/" and resource.anchors.setdefault(name, schema) is not schema:
            raise InvalidSchemaError(f"repeats the anchor {name}")


def _check_exclusive_bounds(schema: dict[str, Any]) -> None:
    for flag, bound in ("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum"):
        if flag in schema and bound not in schema:
            raise InvalidSchemaError(f"needs {bound} beside it", flag)


def join_url(base: str, reference: str) -> str:
    from urllib.parse import urljoin

    try:
        joined = urljoin(base, reference)
    except ValueError:
        raise InvalidSchemaError(f"has the malformed address {reference!r}") from None
    # Nothing is relative to a URN.
    return joined if ":" in joined else base


def too_deep() -> LimitError:
    return LimitError(f"the schema is nested deeper than the limit of {limits.YAML_DEPTH}")
