"""The text of `check --explain`, and of docs/rules.md."""

from textwrap import dedent

from pykustomize.base.reports import Rule
from pykustomize.commands.check.rules import RULES

_START = """\
# The rules of `check`

<!-- Made from the rules' own text: pykustomize check --explain all > docs/rules.md -->

`pykustomize check --explain RULE` prints a section of this page. A hint is reported only with
`--all` or `--select`. Unless it says otherwise, a remedy works with kustomize too.
"""


def section(rule: Rule) -> str:
    hint = " (hint)" if rule.is_hint else ""
    return f"## {rule.name}\n\n**{rule.summary}**{hint}\n\n{dedent(rule.manual).strip()}\n"


def page() -> str:
    return "\n".join([_START, *map(section, RULES.values())])


def index() -> str:
    rules = RULES.values()
    return "\n".join(f"  {r.name:20}{'(hint) ' if r.is_hint else ''}{r.summary}" for r in rules)
