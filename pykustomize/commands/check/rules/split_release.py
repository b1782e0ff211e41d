"""`split-release`, which engine/splits.py reports."""

from pykustomize.commands.check.rule import Rule


class SplitRelease(Rule):
    name = "split-release"
    summary = "A chart ends up in another namespace than the resources beside it"
