"""Checks values against values.schema.json, as Helm's library (santhosh-tekuri/jsonschema) does.

`dialects` says what each draft's keywords must hold, `index` checks a schema against that,
`registry` resolves its references, and `validator` applies it, with `assertions` and `formats`
for the simple keywords.
"""

from __future__ import annotations

from collections.abc import Callable

from pykustomize import limits
from pykustomize.budget import Budget
from pykustomize.errors import BuildError, ChartError
from pykustomize.helm.instance import Instance
from pykustomize.helm.schema.registry import Registry
from pykustomize.helm.schema.validator import Path, Validator, Violation
from pykustomize.helm.values import Table
from pykustomize.template.budget import ACTIVE_BUDGET

_VIOLATIONS_SHOWN = 10


def check_values(
    root: Instance, values: Table, fetch_url: Callable[[str], bytes], warn: Callable[[str], None]
) -> None:
    """Hold each chart's values to its schema. Messages give paths, and never a value."""
    limit = limits.SCHEMA_STEPS
    steps = Budget(limit, f"checking the values takes more than the limit of {limit:,} steps")
    # Aliases and vendored copies of a chart have the same schema.
    validators: dict[bytes, Validator] = {}

    def check(instance: Instance, own_values: Table, path: Path) -> None:
        schema, file = instance.chart.schema, instance.chart.display("values.schema.json")
        try:
            if schema is not None:
                if schema not in validators:
                    registry = Registry(schema, fetch_url, lambda text: warn(f"{file}: {text}"))
                    validators[schema] = Validator(registry, steps)
                if violations := validators[schema].validate(own_values, path):
                    raise ChartError(_describe(violations, instance.name))
        except BuildError as error:
            raise error._at(file, error.line) from None
        for subchart in instance.subcharts:
            check(subchart, own_values[subchart.name], (*path, subchart.name))

    limit = limits.SCHEMA_PATTERN_STEPS
    excess = f"the schema's patterns take more than the limit of {limit:,} steps"
    token = ACTIVE_BUDGET.set(Budget(limit, excess))
    try:
        check(root, values, ())
    finally:
        ACTIVE_BUDGET.reset(token)


def _describe(violations: list[Violation], chart_name: str) -> str:
    lines = [f"the values do not fit the schema of the chart {chart_name}:"]
    lines += map(str, violations[:_VIOLATIONS_SHOWN])
    if len(violations) > _VIOLATIONS_SHOWN:
        lines.append(f"and {len(violations) - _VIOLATIONS_SHOWN} more")
    return "\n  ".join(lines)
