"""The steps that take a value from another resource: replacements, vars and references."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from pykustomize.errors import InputError
from pykustomize.history.paths import Found, select
from pykustomize.history.timeline import Field
from pykustomize.history.versions import Blame, Copy, Edit
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kustomize.transformers.replacements import Replacement
from pykustomize.kustomize.transformers.variables import Var, VariableTransformer


class Past(Protocol):
    def fields(self, resource: Resource, before: int | None = None) -> Field: ...

    def blame(self, edit: Edit) -> Blame: ...

    def source_of_var(self, name: str) -> Resource: ...


class _FromResource(Copy):
    def __init__(self, past: Past) -> None:
        self._past = past

    def sources(self, edit: Edit) -> Iterable[tuple[Resource, str]]:
        """Yield the resource and the path of each value that was copied."""
        raise NotImplementedError

    def copies_secret(self, edit: Edit) -> bool:
        sources = (self._find(edit, *source) for source in self.sources(edit))
        return any(leaf.field.holds_secret() for each in sources for leaf in each.leaves())

    def _find(self, edit: Edit, source: Resource, path: str) -> Found:
        root = Found.root(self._past.fields(source, before=edit.version.time))
        try:
            return select(root, path, "")[0]
        except InputError:
            return root

    def _describe(self, edit: Edit, source: Resource, path: str) -> str:
        """Name a source as it was then, with the line that had set it."""
        name = ResourceId.of(self._past.fields(source, before=edit.version.time).last_value)
        place = self._past.blame(self._find(edit, source, path).field.edits[-1]).place
        return f"{path} of {name}" + (f" ({place})" if place and place.line else "")


class Replaced(_FromResource):
    def __init__(self, past: Past, replacement: Replacement, source: Resource | None) -> None:
        super().__init__(past)
        self._replacement = replacement
        self._source = source

    def sources(self, edit: Edit) -> Iterable[tuple[Resource, str]]:
        if self._source and self._replacement.source:
            yield self._source, self._replacement.source.path

    def blame(self, edit: Edit) -> Blame:
        sources = [self._describe(edit, *source) for source in self.sources(edit)]
        return Blame(
            self._replacement.place, f"replacement from {''.join(sources) or 'sourceValue'}"
        )


class Expanded(_FromResource):
    def __init__(self, past: Past, transformer: VariableTransformer) -> None:
        super().__init__(past)
        self._variables = transformer.variables

    def sources(self, edit: Edit) -> Iterable[tuple[Resource, str]]:
        return map(self._source_of, self._used(edit))

    def blame(self, edit: Edit) -> Blame:
        used = self._used(edit)
        names = (f"var {v.name} from {self._describe(edit, *self._source_of(v))}" for v in used)
        return Blame((used or self._variables)[0].place, ", ".join(names) or "vars")

    def _used(self, edit: Edit) -> list[Var]:
        return [var for var in self._variables if f"$({var.name})" in str(edit.old)]

    def _source_of(self, var: Var) -> tuple[Resource, str]:
        return self._past.source_of_var(var.name), var.fieldref.path


class Followed(_FromResource):
    """A reference has no line of its own, so it takes the one that renamed its referent."""

    def __init__(self, past: Past, referent: Resource) -> None:
        super().__init__(past)
        self._referent = referent

    def sources(self, edit: Edit) -> Iterable[tuple[Resource, str]]:
        key = "namespace" if edit.path[-1] == "namespace" else "name"
        yield self._referent, f"metadata.{key}"

    def blame(self, edit: Edit) -> Blame:
        (source,) = self.sources(edit)
        place = self._past.blame(self._find(edit, *source).field.edits[-1]).place
        return Blame(place, f"reference to {self._referent.id}")
