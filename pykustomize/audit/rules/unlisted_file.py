"""`unlisted-file`."""

from pykustomize.audit.rule import Rule


class UnlistedFile(Rule):
    name = "unlisted-file"
    summary = "A file of resources is in no kustomization"
    is_hint = True
