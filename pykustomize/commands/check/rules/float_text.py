"""`float-text`."""

from pykustomize.commands.check.rule import Rule


class FloatText(Rule):
    name = "float-text"
    summary = "A whole number is printed into text as 2.0260314e+07"
