"""The drafts of JSON Schema: which keywords each has, and what they must hold.

These tables say what the drafts' meta-schemas say, and are much quicker to apply.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from pykustomize.errors import ChartError
from pykustomize.helm.schema.assertions import all_differ, is_integer, is_number

Children = Iterable[tuple[str | int | None, Any]]


class KeywordForm:
    """What a keyword must hold, and where in that the subschemas are, by key or index."""

    __slots__ = ("children", "description", "fits")

    def __init__(
        self,
        description: str,
        fits: Callable[[Any], object],
        children: Callable[[Any], Children] | None = None,
    ) -> None:
        self.description = description
        self.fits = fits
        self.children = children


def _is_names(value: Any, least: int = 0) -> bool:
    strings = type(value) is list and all(type(item) is str for item in value)
    return strings and len(set(value)) == len(value) >= least


def _is_types(value: Any) -> bool:
    known = ("object", "string", "boolean", "array", "integer", "number", "null")
    return value in known or (_is_names(value, 1) and all(name in known for name in value))


def _is_reference(value: Any) -> bool:
    if type(value) is not str:
        return False
    if value.startswith("#") and "%" not in value and "\\" not in value:
        return True
    from pykustomize.helm.schema.formats import is_uri_reference

    return is_uri_reference(value)


def _is_map_of(value: Any, fits: Callable[[Any], object]) -> bool:
    return type(value) is dict and all(map(fits, value.values()))


def _dependencies(least: int) -> KeywordForm:
    return KeywordForm(
        "an object of schemas and lists of different names",
        lambda value: _is_map_of(value, lambda v: type(v) is not list or _is_names(v, least)),
        lambda value: [(key, item) for key, item in value.items() if type(item) is not list],
    )


def _anchor(pattern: str) -> KeywordForm:
    return KeywordForm(
        "a plain name", lambda value: type(value) is str and re.fullmatch(pattern, value)
    )


def _itself(value: Any) -> Children:
    return [(None, value)]


_ANYTHING = KeywordForm("anything", lambda value: True)
_STRING = KeywordForm("a string", lambda value: type(value) is str)
_BOOLEAN = KeywordForm("true or false", lambda value: type(value) is bool)
_LIST = KeywordForm("a list", lambda value: type(value) is list)
_NUMBER = KeywordForm("a number", is_number)
_COUNT = KeywordForm("a whole number that is not negative", lambda v: is_integer(v) and v >= 0)
_REFERENCE = KeywordForm("a URI reference", _is_reference)
_SCHEMA = KeywordForm("a schema", _ANYTHING.fits, _itself)
_SCHEMA_MAP = KeywordForm("an object of schemas", lambda value: type(value) is dict, dict.items)
_SCHEMA_LIST = KeywordForm(
    "a list of one or more schemas", lambda v: type(v) is list and v, enumerate
)

_SHAPES_4 = {
    **dict.fromkeys(("id", "$schema", "$ref", "title", "description"), _STRING),
    **dict.fromkeys(("pattern", "format"), _STRING),
    **dict.fromkeys(("minimum", "maximum"), _NUMBER),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", "uniqueItems"), _BOOLEAN),
    **dict.fromkeys(("minLength", "minItems", "minProperties"), _COUNT),
    **dict.fromkeys(("maxLength", "maxItems", "maxProperties"), _COUNT),
    **dict.fromkeys(("properties", "patternProperties", "definitions"), _SCHEMA_MAP),
    **dict.fromkeys(("allOf", "anyOf", "oneOf"), _SCHEMA_LIST),
    **dict.fromkeys(
        ("additionalItems", "additionalProperties"),
        KeywordForm("a schema", _ANYTHING.fits, lambda v: () if type(v) is bool else _itself(v)),
    ),
    "not": _SCHEMA,
    "items": KeywordForm(
        "a schema or a list of one or more",
        lambda value: value != [],
        lambda value: enumerate(value) if type(value) is list else _itself(value),
    ),
    "dependencies": _dependencies(least=1),
    "type": KeywordForm("the name of a JSON type, or a list of different ones", _is_types),
    "enum": KeywordForm(
        "a list of one or more different values", lambda v: type(v) is list and v and all_differ(v)
    ),
    "required": KeywordForm("a list of one or more different names", lambda v: _is_names(v, 1)),
    "multipleOf": KeywordForm("a number above 0", lambda v: is_number(v) and 0 < v < math.inf),
}
_SHAPES_6 = {keyword: shape for keyword, shape in _SHAPES_4.items() if keyword != "id"} | {
    **dict.fromkeys(("$id", "$ref"), _REFERENCE),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), _NUMBER),
    **dict.fromkeys(("contains", "propertyNames"), _SCHEMA),
    "const": _ANYTHING,
    "dependencies": _dependencies(least=0),
    "required": KeywordForm("a list of different names", _is_names),
}
_SHAPES_7 = _SHAPES_6 | {
    **dict.fromkeys(("$comment", "contentEncoding", "contentMediaType"), _STRING),
    **dict.fromkeys(("readOnly", "writeOnly"), _BOOLEAN),
    **dict.fromkeys(("if", "then", "else"), _SCHEMA),
    "examples": _LIST,
}
_SHAPES_2019 = _SHAPES_7 | {
    **dict.fromkeys(("$defs", "dependentSchemas"), _SCHEMA_MAP),
    **dict.fromkeys(("unevaluatedItems", "unevaluatedProperties", "contentSchema"), _SCHEMA),
    **dict.fromkeys(("minContains", "maxContains"), _COUNT),
    **dict.fromkeys(("$recursiveAnchor", "deprecated"), _BOOLEAN),
    "$id": KeywordForm(
        "a URI without a fragment", lambda v: _is_reference(v) and "#" not in v[:-1]
    ),
    "$anchor": _anchor("[A-Za-z][-A-Za-z0-9.:_]*"),
    "$recursiveRef": _REFERENCE,
    "$vocabulary": KeywordForm("an object of booleans", lambda v: _is_map_of(v, _BOOLEAN.fits)),
    "dependentRequired": KeywordForm(
        "an object of lists of names", lambda v: _is_map_of(v, _is_names)
    ),
    "enum": _LIST,
}
_SHAPES_2020 = {key: shape for key, shape in _SHAPES_2019.items() if key != "additionalItems"} | {
    **dict.fromkeys(
        ("$anchor", "$dynamicAnchor", "$recursiveAnchor"), _anchor("[A-Za-z_][-A-Za-z0-9._]*")
    ),
    "$dynamicRef": _REFERENCE,
    "prefixItems": _SCHEMA_LIST,
    "items": _SCHEMA,
}

_VOCABULARIES = {
    "applicator": """allOf anyOf oneOf not if items prefixItems additionalItems contains properties
        patternProperties additionalProperties propertyNames dependencies dependentSchemas""",
    "validation": """type enum const multipleOf minimum maximum exclusiveMinimum exclusiveMaximum
        minLength maxLength pattern minItems maxItems uniqueItems minContains maxContains
        minProperties maxProperties required dependentRequired""",
    "unevaluated": "unevaluatedItems unevaluatedProperties",
    "format": "format",
    "format-assertion": "format",
    **dict.fromkeys(("core", "meta-data", "content", "format-annotation"), ""),
}


class SchemaDialect:
    """A draft, by its number or year. `keywords` are those of its `shapes` that are in force."""

    __slots__ = ("draft", "keywords", "shapes")

    def __init__(
        self, draft: int, shapes: dict[str, KeywordForm], without: Iterable[str] = ()
    ) -> None:
        self.draft = draft
        self.shapes = shapes
        self.keywords = frozenset(shapes).difference(without)

    def with_vocabularies(self, vocabularies: dict[str, bool]) -> SchemaDialect:
        """Return the dialect of a custom meta-schema, which has only what it requires."""
        names = {url.rpartition("/vocab/")[2] for url, needed in vocabularies.items() if needed}
        if unknown := names - _VOCABULARIES.keys():
            raise ChartError(f"the meta-schema requires the unknown vocabulary {min(unknown)}")
        if self.draft == 2019 and "applicator" in names:
            names.add("unevaluated")
        optional = {word for words in _VOCABULARIES.values() for word in words.split()}
        chosen = {word for name in names for word in _VOCABULARIES[name].split()}
        return SchemaDialect(self.draft, self.shapes, without=optional - chosen)


# From 2019 on, `format` asserts nothing unless a custom meta-schema asks for it.
LATEST = SchemaDialect(2020, _SHAPES_2020, without=["format"])
_BY_ADDRESS = {
    "json-schema.org/draft-04/schema": SchemaDialect(4, _SHAPES_4),
    "json-schema.org/draft-06/schema": SchemaDialect(6, _SHAPES_6),
    "json-schema.org/draft-07/schema": SchemaDialect(7, _SHAPES_7),
    "json-schema.org/draft/2019-09/schema": SchemaDialect(2019, _SHAPES_2019, without=["format"]),
    "json-schema.org/draft/2020-12/schema": LATEST,
    "json-schema.org/schema": LATEST,
}


def standard_dialect(url: str) -> SchemaDialect | None:
    """Return the draft whose meta-schema is at this URL."""
    scheme, _, address = url.removesuffix("#").partition("://")
    return _BY_ADDRESS.get(address) if scheme in ("http", "https") else None
