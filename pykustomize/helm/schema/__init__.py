"""Checks values against values.schema.json, as Helm's library (santhosh-tekuri/jsonschema) does.

`dialects` says what each draft's keywords must hold, `index` checks a schema against that,
`registry` resolves its references, and `validator` applies it, with `assertions` and `formats`
for the simple keywords.
"""

from __future__ import annotations

from collections.abc import Callable

from pykustomize import limits
from pykustomize.base.trees import KeyPath
from pykustomize.base.wording import first_few
from pykustomize.errors import BuildError, ChartError
from pykustomize.go.steps import ACTIVE_STEPS, StepBudget
from pykustomize.helm.chart import Chart, Instance
from pykustomize.helm.schema.index import compile_pattern
from pykustomize.helm.schema.registry import Registry
from pykustomize.helm.schema.validator import Validator, Violation
from pykustomize.helm.values import Table
from pykustomize.limits import Budget

_FILE = "values.schema.json"
_VIOLATIONS_SHOWN = 10


def check_values(
    root: Instance, values: Table, fetch_url: Callable[[str], bytes], warn: Callable[[str], None]
) -> None:
    """Check each chart's values against its schema. Messages give paths, and never a value."""
    checker = _Checker(fetch_url, warn)
    limit = limits.SCHEMA_PATTERN_STEPS
    excess = f"the schema's patterns take more than the limit of {limit:,} steps"
    token = ACTIVE_STEPS.set(StepBudget(limit, excess))
    try:
        checker.check(root, values, ())
    finally:
        ACTIVE_STEPS.reset(token)


class _Checker:
    __slots__ = ("_fetch_url", "_registries", "_steps", "_warn")

    def __init__(self, fetch_url: Callable[[str], bytes], warn: Callable[[str], None]) -> None:
        self._fetch_url = fetch_url
        self._warn = warn
        limit = limits.SCHEMA_STEPS
        excess = f"checking the values takes more than the limit of {limit:,} steps"
        self._steps = Budget(limit, excess)
        # Aliases and vendored copies of a chart have the same schema.
        self._registries: dict[bytes, Registry] = {}

    def check(self, instance: Instance, values: Table, path: KeyPath) -> None:
        chart = instance.chart
        if (schema := chart.schema) is not None:
            try:
                if schema not in self._registries:
                    self._registries[schema] = self._read(chart, schema)
                validator = Validator(self._registries[schema], self._steps)
                if violations := validator.validate(values, path):
                    raise ChartError(_describe(violations, instance.name))
            except BuildError as error:
                raise error._at(chart.display(_FILE), error.line) from None
        for subchart in instance.subcharts:
            self.check(subchart, values[subchart.name], (*path, subchart.name))

    def _read(self, chart: Chart, schema: bytes) -> Registry:
        registry: Registry | None = chart.compiled.get(_FILE)
        if registry:
            # Pay for the patterns, so that no limit depends on what was kept.
            for pattern in registry.index.patterns:
                compile_pattern(pattern)
            return registry
        file = chart.display(_FILE)
        registry = Registry(schema, self._fetch_url, lambda text: self._warn(f"{file}: {text}"))
        if registry.is_self_contained:
            chart.compiled[_FILE] = registry
        return registry


def _describe(violations: list[Violation], chart_name: str) -> str:
    lines = [f"the values do not fit the schema of the chart {chart_name}:"]
    lines += first_few([str(each) for each in violations], _VIOLATIONS_SHOWN)
    return "\n  ".join(lines)
