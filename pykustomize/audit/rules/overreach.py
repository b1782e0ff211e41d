"""`overreach`."""

from pykustomize.audit.rule import Rule


class Overreach(Rule):
    name = "overreach"
    summary = "Labels, a namespace or a delete patch change more than was meant"
