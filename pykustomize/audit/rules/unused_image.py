"""`unused-image`."""

from pykustomize.audit.rule import Rule


class UnusedImage(Rule):
    name = "unused-image"
    summary = "An entry of `images` matches nothing"
