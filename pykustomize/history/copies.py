"""The steps that take a value from another resource: replacements, vars and references."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from pykustomize.errors import InputError
from pykustomize.history.paths import Found, select
from pykustomize.history.results import Step
from pykustomize.history.timeline import Field
from pykustomize.history.versions import Copy, Edit, step_at
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kustomize.transformers.replacements import Replacement
from pykustomize.kustomize.transformers.variables import Var, VariableTransformer


class Past(Protocol):
    def fields(self, resource: Resource, before: int | None = None) -> Field: ...

    def source_of_var(self, name: str) -> Resource: ...


class _Copy(Copy):
    def __init__(self, past: Past) -> None:
        self._past = past

    def sources(self, change: Edit) -> Iterable[tuple[Resource, str]]:
        """Yield the resource and the path of each value that was copied."""
        raise NotImplementedError

    def copies_secret(self, change: Edit) -> bool:
        sources = (self._find(change, *source) for source in self.sources(change))
        return any(leaf.field.holds_secret() for each in sources for leaf in each.leaves())

    def _find(self, change: Edit, source: Resource, path: str) -> Found:
        root = Found.root(self._past.fields(source, before=change.version.time))
        try:
            return select(root, path, "")[0]
        except InputError:
            return root

    def _describe(self, change: Edit, source: Resource, path: str) -> str:
        """Name a source as it was then, with the line that had set it."""
        name = ResourceId.of(self._past.fields(source, before=change.version.time).last_value)
        step = last_step(self._find(change, source, path).field)
        return f"{path} of {name}" + (f" ({step.file}:{step.line})" if step.file else "")


class Replaced(_Copy):
    def __init__(self, past: Past, replacement: Replacement, source: Resource | None) -> None:
        super().__init__(past)
        self._replacement = replacement
        self._source = source

    def sources(self, change: Edit) -> Iterable[tuple[Resource, str]]:
        if self._source and self._replacement.source:
            yield self._source, self._replacement.source.path

    def step_for(self, change: Edit) -> Step:
        sources = [self._describe(change, *source) for source in self.sources(change)]
        return step_at(
            self._replacement.place, f"replacement from {''.join(sources) or 'sourceValue'}"
        )


class Expanded(_Copy):
    def __init__(self, past: Past, transformer: VariableTransformer) -> None:
        super().__init__(past)
        self._variables = transformer.variables

    def sources(self, change: Edit) -> Iterable[tuple[Resource, str]]:
        return map(self._source_of, self._used(change))

    def step_for(self, change: Edit) -> Step:
        used = self._used(change)
        names = (f"var {v.name} from {self._describe(change, *self._source_of(v))}" for v in used)
        return step_at((used or self._variables)[0].place, ", ".join(names) or "vars")

    def _used(self, change: Edit) -> list[Var]:
        return [var for var in self._variables if f"$({var.name})" in str(change.old)]

    def _source_of(self, var: Var) -> tuple[Resource, str]:
        return self._past.source_of_var(var.name), var.fieldref.path


class Followed(_Copy):
    """A reference has no line of its own, so it takes the one that renamed its referent."""

    def __init__(self, past: Past, referent: Resource) -> None:
        super().__init__(past)
        self._referent = referent

    def sources(self, change: Edit) -> Iterable[tuple[Resource, str]]:
        key = "namespace" if change.path[-1] == "namespace" else "name"
        yield self._referent, f"metadata.{key}"

    def step_for(self, change: Edit) -> Step:
        (source,) = self.sources(change)
        step = last_step(self._find(change, *source).field)
        return Step(step.file, step.line, f"reference to {self._referent.id}")


def last_step(field: Field) -> Step:
    change = field.changes[-1]
    return change.version.cause.step_for(change)
