"""`unstable-output`."""

from pykustomize.audit.rule import Rule


class UnstableOutput(Rule):
    name = "unstable-output"
    summary = "Random text, the clock or `lookup` reaches the output"
    is_hint = True
