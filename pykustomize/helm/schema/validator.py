"""Applies a schema to a value, keyword by keyword."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from pykustomize import limits
from pykustomize.base.field_paths import spelled
from pykustomize.base.trees import KeyPath
from pykustomize.errors import LimitError
from pykustomize.go.template.recursion import HEADROOM
from pykustomize.helm.schema.assertions import ASSERTIONS, listed, required
from pykustomize.helm.schema.dialects import LATEST, SchemaDialect, standard_dialect
from pykustomize.helm.schema.index import Index, InvalidSchemaError, SchemaResource, hides_siblings
from pykustomize.helm.schema.registry import Registry
from pykustomize.limits import Budget


class Violation:
    __slots__ = ("path", "problem")

    def __init__(self, path: KeyPath, problem: str) -> None:
        self.path = path
        self.problem = problem

    def __str__(self) -> str:
        return f"{spelled(self.path) or 'the top level'}: {self.problem}"


class Validator:
    __slots__ = ("registry", "steps")

    def __init__(self, registry: Registry, steps: Budget) -> None:
        self.registry = registry
        self.steps = steps

    def validate(self, value: Any, path: KeyPath = ()) -> list[Violation]:
        HEADROOM.acquire()
        try:
            return _Visit(self, None, self.registry.root, value, path).run().violations
        finally:
            HEADROOM.release()


class _Visit:
    """One schema applied to one value. `evaluated` has the keys or indexes that it has judged."""

    __slots__ = (
        "depth",
        "evaluated",
        "parent",
        "path",
        "resource",
        "schema",
        "validator",
        "value",
        "violations",
    )
    resource: SchemaResource

    def __init__(
        self, validator: Validator, parent: _Visit | None, schema: Any, value: Any, path: KeyPath
    ) -> None:
        self.validator = validator
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.schema = schema
        self.value = value
        self.path = path
        self.violations: list[Violation] = []
        self.evaluated: set[str | int] = set()

    def run(self) -> _Visit:
        schema, value = self.schema, self.value
        self._count_step()
        if type(schema) is not dict:
            self._run_without_keywords()
            return self
        self.resource = self.validator.registry.index.resource_of[id(schema)]
        dialect = self.resource.dialect
        in_force = dialect.keywords
        for keyword in ["$ref"] if hides_siblings(schema, dialect) else schema:
            if keyword not in in_force:
                continue
            argument = schema[keyword]
            if keyword in _WORK:
                self.validator.steps.spend(_WORK[keyword](argument, value) // 8)
            if dialect.draft == 4 and keyword in _DRAFT_4_BOUNDS:
                self._draft_4_bound(keyword)
            elif assertion := ASSERTIONS.get(keyword):
                self._report(assertion(argument, value))
            elif handler := _HANDLERS.get(keyword):
                kind, apply = handler
                if kind is None or kind is type(value):
                    apply(self, argument)
        # These see what all the others have evaluated, so they go last.
        last = "unevaluatedProperties" if type(value) is dict else "unevaluatedItems"
        if last in schema and last in in_force and type(value) in (dict, list):
            self._apply_to_each(schema[last], [k for k in self._keys() if k not in self.evaluated])
        return self

    def _count_step(self) -> None:
        if self.depth > limits.SCHEMA_DEPTH:
            limit = f"{limits.SCHEMA_DEPTH:,} nested subschemas"
            raise LimitError(f"checking the values takes more than the limit of {limit}")
        self.validator.steps.spend(1 + (self.depth + _size(self.schema) + _size(self.value)) // 32)

    def _run_without_keywords(self) -> None:
        if isinstance(self.schema, SchemaDialect):
            try:
                index = Index(lambda url: standard_dialect(url) or LATEST)
                index.add_document(self.value, "urn:value", self.schema)
            except InvalidSchemaError:
                self._report("must be a JSON schema")
        elif not self.schema:
            self._report("is not allowed")

    def _report(self, problem: str | None) -> None:
        if problem:
            self.violations.append(Violation(self.path, problem))

    def _draft_4_bound(self, keyword: str) -> None:
        """In draft 4, `exclusiveMinimum` is a flag on `minimum`."""
        if flag := _DRAFT_4_BOUNDS[keyword]:
            assertion = ASSERTIONS[flag if self.schema.get(flag) else keyword]
            self._report(assertion(self.schema[keyword], self.value))

    # Subschemas for the same value

    def _try(self, schema: Any) -> _Visit:
        return _Visit(self.validator, self, schema, self.value, self.path).run()

    def _apply(self, schema: Any) -> None:
        visit = self._try(schema)
        self.violations += visit.violations
        self.evaluated |= visit.evaluated

    def all_of(self, schemas: list[Any]) -> None:
        for schema in schemas:
            self._apply(schema)

    def any_of(self, schemas: list[Any]) -> int:
        """Return how many of the schemas the value fits."""
        visits = [self._try(schema) for schema in schemas]
        passed = [visit for visit in visits if not visit.violations]
        for visit in passed:
            self.evaluated |= visit.evaluated
        if not passed:
            self._report_closest([visit.violations[0] for visit in visits])
        return len(passed)

    def _report_closest(self, causes: list[Violation]) -> None:
        """The alternative that got deepest into the value is likely the one that was meant."""
        deepest = max(causes, key=lambda cause: len(cause.path)).path
        problems = dict.fromkeys(cause.problem for cause in causes if cause.path == deepest)
        self.violations.append(Violation(deepest, ", or ".join(problems)[:500]))

    def one_of(self, schemas: list[Any]) -> None:
        if self.any_of(schemas) > 1:
            self._report("fits several of the schemas under oneOf, and must fit just one")

    def negation(self, schema: Any) -> None:
        if not self._try(schema).violations:
            self._report("fits a schema that it must not fit")

    def condition(self, schema: Any) -> None:
        test = self._try(schema)
        if not test.violations:
            self.evaluated |= test.evaluated
        self._apply(self.schema.get("else" if test.violations else "then", True))

    def dependencies(self, by_key: dict[str, Any]) -> None:
        for key, dependency in by_key.items():
            if key not in self.value:
                continue
            if type(dependency) is not list:
                self._apply(dependency)
            elif problem := required(dependency, self.value):
                self._report(f"{problem}, as it has {listed([key])}")

    # References

    def _target(self, keyword: str) -> Any:
        return self.validator.registry.targets[id(self.schema), keyword]

    def _follow(self, target: Any) -> None:
        visit: _Visit | None = self
        while visit is not None and visit.path is self.path:
            if visit.schema is target:
                self._report("meets a schema that refers to itself without end")
                return
            visit = visit.parent
        self._apply(target)

    def _resources_from_outermost(self) -> list[SchemaResource]:
        resources, visit = [self.resource], self.parent
        while visit is not None:
            resources.append(visit.resource)
            visit = visit.parent
        return resources[::-1]

    def reference(self, _: str) -> None:
        self._follow(self._target("$ref"))

    def dynamic_reference(self, reference: str) -> None:
        target, name = self._target("$dynamicRef"), reference.partition("#")[2]
        self._follow_outermost(target, "$dynamicAnchor", name, lambda each: each.anchors.get(name))

    def recursive_reference(self, _: str) -> None:
        target = self._target("$recursiveRef")
        self._follow_outermost(target, "$recursiveAnchor", True, lambda each: each.root)

    def _follow_outermost(
        self, target: Any, keyword: str, mark: object, candidate_in: Callable[[SchemaResource], Any]
    ) -> None:
        """If the target has the mark, go to the outermost schema in play that has it too."""

        def is_marked(schema: Any) -> bool:
            return type(schema) is dict and schema.get(keyword) == mark

        if is_marked(target):
            candidates = map(candidate_in, self._resources_from_outermost())
            target = next(filter(is_marked, candidates), target)
        self._follow(target)

    # Subschemas for the parts of a value

    def _keys(self) -> Iterable[str | int]:
        return self.value if type(self.value) is dict else range(len(self.value))

    def _try_part(self, schema: Any, key: str | int) -> _Visit:
        return _Visit(self.validator, self, schema, self.value[key], (*self.path, key)).run()

    def _apply_to_each(self, schema: Any, keys: Iterable[str | int]) -> None:
        for key in keys:
            self.violations += self._try_part(schema, key).violations
            self.evaluated.add(key)

    def _search(self, pattern: str, text: str) -> bool:
        return self.validator.registry.index.patterns[pattern].search(text) is not None

    def properties(self, schemas: dict[str, Any]) -> None:
        for key in self.value:
            if key in schemas:
                self._apply_to_each(schemas[key], [key])

    def pattern_properties(self, schemas: dict[str, Any]) -> None:
        for pattern, schema in schemas.items():
            self._apply_to_each(schema, [key for key in self.value if self._search(pattern, key)])

    def additional_properties(self, schema: Any) -> None:
        named = self.schema.get("properties", ())
        keys = [key for key in self.value if key not in named]
        for pattern in self.schema.get("patternProperties", ()):
            keys = [key for key in keys if not self._search(pattern, key)]
        self._apply_to_each(schema, keys)

    def property_names(self, schema: Any) -> None:
        for key in self.value:
            visit = _Visit(self.validator, self, schema, key, (*self.path, key)).run()
            self.violations += [Violation(v.path, f"the key {v.problem}") for v in visit.violations]

    def prefix_items(self, schemas: list[Any]) -> None:
        for index, schema in enumerate(schemas[: len(self.value)]):
            self._apply_to_each(schema, [index])

    def items(self, schema: Any) -> None:
        start = 0
        if self.resource.dialect.draft >= 2020:
            start = len(self.schema.get("prefixItems", ()))
        elif type(schema) is list:
            self.prefix_items(schema)
            if "additionalItems" not in self.schema:
                return
            start, schema = len(schema), self.schema["additionalItems"]
        self._apply_to_each(schema, range(start, len(self.value)))

    def contains(self, schema: Any) -> None:
        found = [index for index in self._keys() if not self._try_part(schema, index).violations]
        dialect = self.resource.dialect
        if dialect.draft >= 2020:
            self.evaluated.update(found)
        bounds = self.schema if "minContains" in dialect.keywords else {}
        least, most = bounds.get("minContains", 1), bounds.get("maxContains", len(found))
        if len(found) < least:
            self._report(f"must have {least} or more items that fit the schema under contains")
        if len(found) > most:
            self._report(f"must have {most} or fewer items that fit the schema under contains")

    # Strings

    def pattern(self, pattern: str) -> None:
        if not self._search(pattern, self.value):
            self._report(f"must match the pattern {pattern}")

    def format(self, name: str) -> None:
        from pykustomize.helm.schema.formats import FORMATS

        if name in FORMATS and not FORMATS[name](self.value):
            self._report(f"must be a valid {name}")


def _size(node: Any) -> int:
    return len(node) if type(node) in (dict, list) else 0


def _deep_size(node: Any) -> int:
    parts = node.values() if type(node) is dict else node if type(node) is list else ()
    return 1 + sum(map(_deep_size, parts))


# How many nodes or characters a keyword looks at, beyond the subschemas that it applies.
_WORK: dict[str, Callable[[Any, Any], int]] = {
    **dict.fromkeys(("enum", "const"), lambda wanted, value: _deep_size([wanted, value])),
    **dict.fromkeys(
        ("required", "dependencies", "dependentRequired", "dependentSchemas"),
        lambda names, value: _deep_size(names),
    ),
    **dict.fromkeys(("pattern", "format"), lambda _, v: len(v) // 16 if type(v) is str else 0),
    "uniqueItems": lambda _, value: _deep_size(value),
    "patternProperties": lambda schemas, value: len(schemas) * (1 + _size(value)),
}

_DRAFT_4_BOUNDS = {
    "minimum": "exclusiveMinimum",
    "maximum": "exclusiveMaximum",
    "exclusiveMinimum": None,
    "exclusiveMaximum": None,
}

# Each keyword's method, with the type of value that it concerns, if just one.
_HANDLERS: dict[str, tuple[type | None, Callable[[_Visit, Any], object]]] = {
    "$ref": (None, _Visit.reference),
    "$dynamicRef": (None, _Visit.dynamic_reference),
    "$recursiveRef": (None, _Visit.recursive_reference),
    "allOf": (None, _Visit.all_of),
    "anyOf": (None, _Visit.any_of),
    "oneOf": (None, _Visit.one_of),
    "not": (None, _Visit.negation),
    "if": (None, _Visit.condition),
    "properties": (dict, _Visit.properties),
    "patternProperties": (dict, _Visit.pattern_properties),
    "additionalProperties": (dict, _Visit.additional_properties),
    "propertyNames": (dict, _Visit.property_names),
    "dependencies": (dict, _Visit.dependencies),
    "dependentRequired": (dict, _Visit.dependencies),
    "dependentSchemas": (dict, _Visit.dependencies),
    "prefixItems": (list, _Visit.prefix_items),
    "items": (list, _Visit.items),
    "contains": (list, _Visit.contains),
    "pattern": (str, _Visit.pattern),
    "format": (str, _Visit.format),
}
