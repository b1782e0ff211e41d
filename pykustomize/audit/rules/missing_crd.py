"""`missing-crd`."""

from pykustomize.audit.rule import Rule


class MissingCrd(Rule):
    name = "missing-crd"
    summary = "A custom resource's CRD is left out of the build"
    is_hint = True
