"""`ignored-version`, which generators/chart.py reports."""

from pykustomize.commands.check.rule import Rule


class IgnoredVersion(Rule):
    name = "ignored-version"
    summary = "A local chart does not have the version that is asked for"
