"""`unused-value`."""

from pykustomize.audit.rule import Rule


class UnusedValue(Rule):
    name = "unused-value"
    summary = "A value is set that the chart cannot read"
