"""The two styles of template in an ApplicationSet: `{{key}}`, and Go's with `goTemplate`."""

import re
from collections.abc import Iterator
from typing import Any

from pykustomize.base.places import Place
from pykustomize.errors import BuildError, InputError
from pykustomize.go.template import EvaluationError, FunctionTable, TemplateSet, format_value
from pykustomize.go.template.actions import Evaluator, Variables
from pykustomize.go.template.expressions import Compiler, Head, member
from pykustomize.helm import functions as helm_functions

Row = dict[str, Any]
"""The parameters that a generator gives for one Application."""

_TAG = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_LONGEST_NAME = 253
_LONGEST_SLUG = 50

_FUNCTIONS = FunctionTable(toYaml=helm_functions.FUNCTIONS["mustToYaml"])
_FUNCTIONS.define("fromYaml", "string")(lambda text: helm_functions.read_yaml(text, {}))
_FUNCTIONS.define("fromYamlArray", "string")(lambda text: helm_functions.read_yaml(text, []))


@_FUNCTIONS.define("normalize", "string")
def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:_LONGEST_NAME].strip("-.")


@_FUNCTIONS.define("slugify", "...any")
def _slugify(*arguments: Any) -> str:
    """slugify [length [keep-words-whole]] name"""
    match arguments:
        case [str(name)]:
            return _slug(name, _LONGEST_SLUG, True)
        case [int(length), str(name)]:
            return _slug(name, length, True)
        case [int(length), bool(keeps_words), str(name)]:
            return _slug(name, length, keeps_words)
    raise EvaluationError("it takes a name, after an optional length and an optional true or false")


def _slug(name: str, length: int, keeps_words: bool) -> str:
    slug = normalized(name).replace(".", "-")
    if not keeps_words:
        slug = slug[:length]
    slug = re.sub("-+", "-", slug).strip("-")
    if not 0 < length < len(slug):
        return slug
    return slug[: length + 1].rpartition("-")[0] or slug[:length]


def flattened(tree: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield each scalar as text, with a key such as `cluster.zones.0`."""
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(value, dict | list):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", format_value(value)


class Style:
    """Fills in `{{key}}` from a flat row. A tag that the row has no text for stays as it is."""

    is_go = False

    def text(self, template: str, row: Row, place: Place) -> str:
        def value_of(tag: re.Match[str]) -> str:
            value = row.get(tag[1].strip())
            return value if isinstance(value, str) else tag[0]

        return _TAG.sub(value_of, template)

    def tree(self, template: Any, row: Row, place: Place) -> Any:
        """Fill in each string and each key. As in Argo CD, a key whose value is null is lost."""
        if isinstance(template, dict):
            return {
                self.text(key, row, place.child(key)): self.tree(value, row, place.child(key))
                for key, value in template.items()
                if value is not None
            }
        if isinstance(template, list):
            return [self.tree(item, row, place.child(i)) for i, item in enumerate(template)]
        return self.text(template, row, place) if isinstance(template, str) else template


class GoStyle(Style):
    is_go = True

    def __init__(self, options: list[str]) -> None:
        unknown = set(options) - _TEMPLATE_SETS.keys()
        if unknown:
            raise InputError(f"{min(unknown)} is not one of {', '.join(_TEMPLATE_SETS)}")
        self._templates = _TEMPLATE_SETS[options[-1] if options else "missingkey=default"](
            _FUNCTIONS
        )
        self._names: dict[str, str] = {}

    def text(self, template: str, row: Row, place: Place) -> str:
        if "{{" not in template:
            return template
        try:
            if template not in self._names:
                self._names[template] = f"template {len(self._names)}"
                self._templates.parse(self._names[template], template)
            return self._templates.execute(self._names[template], row)
        except BuildError as error:
            spot = Place(place.file, template, error.line or 1).within(place)
            raise spot.error(error.message, InputError) from None


class _LenientCompiler(Compiler):
    """Helm takes a missing key for nil, which has no fields. Go's default ends the lookup there."""

    __slots__ = ()

    @staticmethod
    def _on_missing(name: str) -> None:
        pass

    @classmethod
    def _follow(cls, head: Head, fields: list[str], nil_element: Any) -> Evaluator:
        start = Compiler._follow(head, [], None)

        def evaluate(dot: Any, variables: Variables) -> Any:
            value = start(dot, variables)
            if value is None:
                return cls._on_missing(fields[0]) if fields else None
            for name in fields:
                if isinstance(value, dict) and name not in value:
                    return cls._on_missing(name)
                value = member(value, name)
            return nil_element if value is None else value

        return evaluate


class _StrictCompiler(_LenientCompiler):
    __slots__ = ()

    @staticmethod
    def _on_missing(name: str) -> None:
        raise EvaluationError("the generators give no .%s, and missingkey=error is set", name)


class _LenientSet(TemplateSet):
    _compiler_type = _LenientCompiler


class _StrictSet(TemplateSet):
    _compiler_type = _StrictCompiler


_TEMPLATE_SETS: dict[str, type[TemplateSet]] = {
    "missingkey=default": _LenientSet,
    "missingkey=invalid": _LenientSet,
    "missingkey=zero": TemplateSet,
    "missingkey=error": _StrictSet,
}
