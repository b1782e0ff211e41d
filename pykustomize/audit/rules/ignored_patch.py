"""`ignored-patch`, which transformers/patch_effects.py reports."""

from pykustomize.audit.rule import Rule


class IgnoredPatch(Rule):
    name = "ignored-patch"
    summary = "Part of a merge patch has no effect, or its directive reaches the output"
