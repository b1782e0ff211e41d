"""The Unicode categories and scripts that `\\p{...}` can name."""

from __future__ import annotations

import os
import sys
import unicodedata
from functools import cache
from itertools import groupby

from pykustomize.go.re2.classes import Ranges, complement, posix_class

# The other names of categories in Unicode's PropertyValueAliases.txt.
_ALIASES = """
    other=c control=cc cntrl=cc format=cf unassigned=cn privateuse=co surrogate=cs letter=l
    casedletter=lc lowercaseletter=ll modifierletter=lm otherletter=lo titlecaseletter=lt
    uppercaseletter=lu mark=m combiningmark=m spacingmark=mc enclosingmark=me nonspacingmark=mn
    number=n decimalnumber=nd digit=nd letternumber=nl othernumber=no punctuation=p punct=p
    connectorpunctuation=pc dashpunctuation=pd closepunctuation=pe finalpunctuation=pf
    initialpunctuation=pi otherpunctuation=po openpunctuation=ps symbol=s currencysymbol=sc
    modifiersymbol=sk mathsymbol=sm othersymbol=so separator=z lineseparator=zl
    paragraphseparator=zp spaceseparator=zs
"""


def unicode_class(name: str) -> Ranges:
    """Case, spaces, hyphens and underscores do not count. An unknown name has no characters."""
    key = "".join(character for character in name.lower() if character not in " -_")
    return _scripts().get(key) or _categories().get(key, [])


@cache
def _scripts() -> dict[str, Ranges]:
    with open(os.path.join(os.path.dirname(__file__), "scripts.txt"), encoding="ascii") as file:
        rows = [line.split() for line in file if not line.startswith("#")]
    return {name.lower(): [_read_range(span) for span in spans] for name, *spans in rows}


def _read_range(span: str) -> tuple[int, int]:
    low, _, high = span.partition("-")
    return int(low, 16), int(high or low, 16)


@cache
def _categories() -> dict[str, Ranges]:
    table: dict[str, Ranges] = {}
    start = 0
    for category, run in groupby(map(unicodedata.category, map(chr, range(sys.maxunicode + 1)))):
        end = start + len(list(run))
        for name in category, category[0]:
            table.setdefault(name.lower(), []).append((start, end - 1))
        start = end
    table["lc"] = table["ll"] + table["lt"] + table["lu"]
    table["assigned"] = complement(table["cn"])
    table["any"] = complement([])
    table["ascii"] = posix_class("ascii")
    for entry in _ALIASES.split():
        alias, name = entry.split("=")
        table[alias] = table[name]
    return table
