"""Checks values against values.schema.json, as Helm's library (santhosh-tekuri/jsonschema) does.

`dialects` says what each draft's keywords must hold, `index` checks a schema against that,
`registry` resolves its references, and `validator` applies it, with `assertions` and `formats`
for the simple keywords.
"""

from __future__ import annotations

from collections.abc import Callable

from pykustomize.errors import BuildError, ChartError
from pykustomize.helm.instance import Instance
from pykustomize.helm.schema.registry import Registry
from pykustomize.helm.schema.validator import Path, Validator
from pykustomize.helm.values import Table

_VIOLATIONS_SHOWN = 10


def check_values(
    instance: Instance,
    values: Table,
    fetch_url: Callable[[str], bytes],
    warn: Callable[[str], None],
    path: Path = (),
) -> None:
    """Hold each chart's values to its schema. Messages give paths, and never a value."""
    chart = instance.chart
    if chart.schema is not None:
        file = chart.display("values.schema.json")
        try:
            registry = Registry(chart.schema, fetch_url, lambda text: warn(f"{file}: {text}"))
            violations = Validator(registry).validate(values, path)
        except BuildError as error:
            raise error._at(file, error.line) from None
        if violations:
            lines = [f"the values do not fit the schema of the chart {instance.name}:"]
            lines += map(str, violations[:_VIOLATIONS_SHOWN])
            if len(violations) > _VIOLATIONS_SHOWN:
                lines.append(f"and {len(violations) - _VIOLATIONS_SHOWN} more")
            raise ChartError("\n  ".join(lines), file)
    for subchart in instance.subcharts:
        check_values(subchart, values[subchart.name], fetch_url, warn, (*path, subchart.name))
