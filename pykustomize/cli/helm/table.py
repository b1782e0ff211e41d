"""Tables as Helm prints them."""

from __future__ import annotations

from collections.abc import Sequence

_ELLIPSIS = "..."


def format_table(rows: Sequence[Sequence[str]], widest: int = 0) -> str:
    """Every cell is padded to the width of its column, and cut at `widest` unless that is 0."""
    cut = [[_shortened(cell, widest) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cut, strict=True)]
    return "".join("\t".join(map(str.ljust, row, widths)) + "\n" for row in cut)


def _shortened(cell: str, widest: int) -> str:
    return cell[: widest - len(_ELLIPSIS)] + _ELLIPSIS if 0 < widest < len(cell) else cell
