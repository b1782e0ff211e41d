"""`broken-object`."""

from pykustomize.audit.rule import Rule


class BrokenObject(Rule):
    name = "broken-object"
    summary = "A patch leaves an object that no cluster takes"
