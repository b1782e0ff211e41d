"""The two styles of template in an ApplicationSet: `{{key}}`, and Go's with `goTemplate`."""

import re
from collections.abc import Iterator
from typing import Any

from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath
from pykustomize.errors import BuildError, InputError
from pykustomize.gitops.specs import error_in_template
from pykustomize.go.template import EvaluationError, FunctionTable, TemplateSet, format_value
from pykustomize.go.template.missing_keys import LenientSet, StrictSet
from pykustomize.helm import functions as helm_functions
from pykustomize.limits import Budget

Row = dict[str, Any]
"""The parameters that a generator gives for one Application."""

_NODE_CHARACTERS = 48  # what a node counts for beside its text
_LONGEST_NAME = 253
_LONGEST_SLUG = 50
_TEMPLATE_SETS: dict[str, type[TemplateSet]] = {
    "missingkey=default": LenientSet,
    "missingkey=invalid": LenientSet,
    "missingkey=zero": TemplateSet,
    "missingkey=error": StrictSet,
}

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


def pieces_of(template: str) -> Iterator[tuple[str, str]]:
    """Cut a text into its tags and what lies between. Each comes with its key, if it is a tag."""
    done = 0
    while (start := template.find("{{", done)) >= 0 and (end := template.find("}}", start)) >= 0:
        yield template[done:start], ""
        done = end + 2
        yield template[start:done], template[start + 2 : end].strip()
    yield template[done:], ""


class Style:
    """Fills in `{{key}}` from a flat row. A tag that the row has no text for stays as it is.

    All that one ApplicationSet makes passes through its style, which keeps it within a limit.
    """

    is_go = False

    def __init__(self, budget: Budget) -> None:
        self.spend = budget.spend

    def text(self, template: str, row: Row, place: Place) -> str:
        parts = []
        for written, key in pieces_of(template):
            value = row.get(key) if key else None
            parts.append(value if isinstance(value, str) else written)
            self.spend(len(parts[-1]) + _NODE_CHARACTERS // 4)
        return "".join(parts)

    def text_so_far(self, template: str, row: Row, place: Place) -> str:
        """Fill in what a row has, of a template that is to meet another row later."""
        return self.text(template, row, place)

    def tree(self, template: Any, row: Row, place: Place) -> Any:
        """Fill in each string and each key. As in Argo CD, a key whose value is null is lost."""

        def filled_in(node: Any, path: KeyPath) -> Any:
            self.spend(_NODE_CHARACTERS + (len(node) if isinstance(node, str) else 0))
            if isinstance(node, dict):
                entries = ((key, each) for key, each in node.items() if each is not None)
                return {filled_in(k, (*path, k)): filled_in(v, (*path, k)) for k, v in entries}
            if isinstance(node, list):
                return [filled_in(item, (*path, index)) for index, item in enumerate(node)]
            is_template = isinstance(node, str) and "{{" in node
            return self.text(node, row, place.child(*path)) if is_template else node

        return filled_in(template, ())

    def flat(self, tree: Any, prefix: str = "") -> dict[str, str]:
        """Return each scalar as text, under a key such as `cluster.zones.0`."""
        texts: dict[str, str] = {}
        for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            name = f"{prefix}{key}"
            if isinstance(value, dict | list):
                texts |= self.flat(value, f"{name}.")
            else:
                texts[name] = format_value(value)
            self.spend(_NODE_CHARACTERS + len(name) + len(texts.get(name, "")))
        return texts

    def row(self, tree: Row) -> Row:
        """Return nested parameters in the form that this style's templates take."""
        return tree if self.is_go else self.flat(tree)


class GoStyle(Style):
    is_go = True

    def __init__(self, budget: Budget, options: list[str]) -> None:
        super().__init__(budget)
        unknown = set(options) - _TEMPLATE_SETS.keys()
        if unknown:
            raise InputError(f"{min(unknown)} is not one of {', '.join(_TEMPLATE_SETS)}")
        template_set = _TEMPLATE_SETS[options[-1]] if options else LenientSet
        self._templates, self._strict_templates = template_set(_FUNCTIONS), StrictSet(_FUNCTIONS)

    def text(self, template: str, row: Row, place: Place) -> str:
        return self._run(self._templates, template, row, place)

    def text_so_far(self, template: str, row: Row, place: Place) -> str:
        """A Go template is run as a whole, so it waits if the row lacks any of its keys."""
        try:
            return self._run(self._strict_templates, template, row, place)
        except InputError:
            return template

    def _run(self, templates: TemplateSet, template: str, row: Row, place: Place) -> str:
        try:
            text = templates.execute_unnamed(template, row)
        except BuildError as error:
            raise error_in_template(error, place, template) from None
        self.spend(len(text) + _NODE_CHARACTERS)
        return text
