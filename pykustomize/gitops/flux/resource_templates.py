"""The templates of a ResourceSet: Go's, between `<<` and `>>`, with a part of Sprig."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pykustomize import limits, yaml
from pykustomize.base.places import Place
from pykustomize.errors import BuildError
from pykustomize.gitops.specs import error_in_template
from pykustomize.go.template import EvaluationError, FunctionTable
from pykustomize.go.template.functions import MODULE_OF
from pykustomize.go.template.missing_keys import StrictSet
from pykustomize.go.template.parser import TemplateSource, action_pattern
from pykustomize.helm.functions import must_to_yaml
from pykustomize.kube.documents import Located, objects_in
from pykustomize.kube.json_patch import through_json

Inputs = dict[str, Any]
"""The values with which a template is run once."""

_LONGEST_SLUG = 63
_CHARACTERS_PER_LINE = 4  # what a line of the template counts for, in each object that it prints
_SLUG_SPELLINGS = str.maketrans({"&": "and", "@": "at", "ß": "ss", "ø": "o", "æ": "ae", "ł": "l"})
_LINE_MARK = re.compile(r"\0(\d+)\0")
# What slim-sprig leaves out of Sprig, and what is not repeatable.
_LACKING_MODULES = ("words", "decimals", "randomness", "crypto", "semver")
_LACKING = {name for name, module in MODULE_OF.items() if module in _LACKING_MODULES}.union(
    ("merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite", "deepCopy", "mustDeepCopy"),
    ("now", "date", "dateInZone", "date_in_zone", "dateModify", "date_modify", "htmlDate"),
    ("htmlDateInZone", "sha512sum", "getHostByName"),
) - {"title", "randInt"}

_FUNCTIONS = FunctionTable()


def _lacking(*arguments: Any) -> None:
    raise EvaluationError("the templates of a ResourceSet do not have this function")


for _name in _LACKING:
    _FUNCTIONS.define(_name, "...any")(_lacking)


@_FUNCTIONS.define("toYaml", "any")
def _to_yaml(value: Any) -> str:
    """Unlike Helm's, it ends in a line break."""
    return f"{must_to_yaml(value)}\n"


_FUNCTIONS["mustToYaml"] = _FUNCTIONS["toYaml"]


@_FUNCTIONS.define("slugify", "string")
def _slugify(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.lower().translate(_SLUG_SPELLINGS))
    plain = "".join(c for c in letters if not (unicodedata.combining(c) or c in "'\"\u2019"))
    if any(c.isalpha() and not c.isascii() for c in plain):
        raise EvaluationError("only Latin letters are supported")
    slug = re.sub(r"[^a-z0-9_]+", "-", plain).strip("-_")
    if len(slug) <= _LONGEST_SLUG:
        return slug
    return slug[: _LONGEST_SLUG + 1].rpartition("-")[0] or slug[:_LONGEST_SLUG]


class _Source(TemplateSource):
    """Each line of text that it prints starts with a mark, which tells the line of the template."""

    __slots__ = ("_first_lines", "_texts")

    opening, closing = "<<", ">>"
    actions = action_pattern("<", ">")

    def __init__(self, text: str, file: str | None) -> None:
        super().__init__(text, file)
        pieces = self.pieces()
        line_breaks = ((piece or "").count("\n") for piece in pieces)
        self._texts = pieces[::2]
        self._first_lines = list(accumulate(line_breaks, initial=1))[::2]

    def mark_text(self, text: str, position: int) -> str:
        trimmed_off = self._texts[position].partition(text)[0]
        lines = enumerate(text.split("\n"), self._first_lines[position] + trimmed_off.count("\n"))
        return "\n".join(f"\0{number}\0{line}" for number, line in lines)


class _TemplateSet(StrictSet):
    _source_type = _Source


class Templates:
    """Runs the templates of one ResourceSet, all within one budget."""

    def __init__(self, budget: limits.Budget) -> None:
        self._inputs: Inputs = {}
        functions = FunctionTable(_FUNCTIONS)
        functions.define("inputs")(lambda: self._inputs)
        self._templates = _TemplateSet(functions)
        self._budget = budget

    def objects_of_tree(self, tree: Any, place: Place, all_inputs: list[Inputs]) -> list[Located]:
        """An entry of `resources` is written as YAML first, so `<< inputs.n >>` can be a number."""
        template = yaml.write(tree)
        try:
            outputs = [_read(self._run(template, inputs))[0] for inputs in all_inputs]
        except BuildError as error:
            raise error_in_template(error, place) from None
        return objects_in(
            (through_json(each.value), place) for output in outputs for each in output
        )

    def objects_of_text(
        self, template: str, place: Place, all_inputs: list[Inputs]
    ) -> list[Located]:
        documents: list[tuple[Any, Place]] = []
        try:
            for inputs in all_inputs:
                for body, own in _located(self._run(template, inputs), template):
                    self._budget.spend(len(own.text) + _CHARACTERS_PER_LINE * own.text.count("\n"))
                    documents.append((body, own))
        except BuildError as error:
            raise error_in_template(error, place, template) from None
        return objects_in((through_json(body), own.within(place)) for body, own in documents)

    def _run(self, template: str, inputs: Inputs) -> str:
        self._inputs = inputs
        output = self._templates.execute_unnamed(template, None)
        self._budget.spend(len(output))
        return output


def _read(marked: str) -> tuple[list[yaml.Document], list[tuple[int, str]]]:
    """Return the documents in an output, and its lines, each after its line in the template."""
    lines, number = [], 1
    for line in marked.split("\n"):
        number = int(mark[1]) if (mark := _LINE_MARK.search(line)) else number
        lines.append((number, _LINE_MARK.sub("", line)))
    text = "\n".join(line for _, line in lines)
    try:
        return yaml.read_documents(text, yaml.CONFIG, None, yaml.last_wins), lines
    except BuildError as error:
        error.message = f"in what the template prints: {error.message}"
        error.line = lines[min(error.line or 1, len(lines)) - 1][0]
        raise


def _located(marked: str, template: str) -> Iterator[tuple[Any, Place]]:
    """A document's place has a text in which each key stands on its line of the template."""
    documents, lines = _read(marked)
    starts = [document.line - 1 for document in documents]
    for document, start, end in zip(documents, starts, [*starts[1:], len(lines)], strict=False):
        printed = {n: line for n, line in reversed(lines[start:end]) if line.strip("- \t")}
        numbered = enumerate(template.split("\n"), 1)
        text = "\n".join(printed.get(n, "#" if line.strip() else "") for n, line in numbered)
        yield document.value, Place("", text, min(printed, default=1))
