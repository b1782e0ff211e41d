"""`lost-fields`, which transformers/patch_effects.py reports."""

from pykustomize.commands.check.rule import Rule


class LostFields(Rule):
    name = "lost-fields"
    summary = "A patch replaces a list of named items, and drops their other fields"
