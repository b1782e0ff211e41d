"""`changed-order`."""

from pykustomize.audit.rule import Rule


class ChangedOrder(Rule):
    name = "changed-order"
    summary = "A patch reorders init containers, or puts $(VAR) before VAR"
