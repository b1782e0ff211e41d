"""A parsed pattern, and what each part of it means to Python's `re`."""

from __future__ import annotations

from collections.abc import Collection
from math import prod

from pykustomize import limits
from pykustomize.errors import LimitError

MOST_WAYS = 100_000
"""A pattern with this many `ways` is not given to `re`, which may try every one of them."""

# So four `*` or `+` in a row stay below MOST_WAYS, and five do not.
_WAYS_OF_A_RUN = 12


def check_depth(depth: int) -> None:
    if depth > limits.REGEX_DEPTH:
        raise LimitError(f"the pattern nests past the regex depth limit of {limits.REGEX_DEPTH}")


class RegexNode:
    """`text` is in Python's syntax, and `ways` estimates in how many ways it can match at a place.

    `copies` is the largest product of nested counts, which Go bounds.
    """

    __slots__ = ("can_be_empty", "copies", "depth", "text", "ways")

    def __init__(
        self, text: str, can_be_empty: bool, ways: int = 1, children: Collection[RegexNode] = ()
    ) -> None:
        self.text = text
        self.can_be_empty = can_be_empty
        self.ways = min(ways, MOST_WAYS)
        self.copies: int = max(child.copies for child in children) if children else 1
        self.depth: int = max(child.depth for child in children) + 1 if children else 0
        check_depth(self.depth)


class Sequence(RegexNode):
    __slots__ = ("parts",)

    def __init__(self, parts: list[RegexNode]) -> None:
        super().__init__(
            "".join(part.text for part in parts),
            all(part.can_be_empty for part in parts),
            prod(part.ways for part in parts),
            parts,
        )
        self.parts = parts


class Alternation(RegexNode):
    __slots__ = ("options",)

    def __init__(self, options: list[RegexNode]) -> None:
        super().__init__(
            f"(?:{'|'.join(option.text for option in options)})",
            any(option.can_be_empty for option in options),
            sum(option.ways for option in options),
            options,
        )
        self.options = options


class Capture(RegexNode):
    __slots__ = ("body", "number")

    def __init__(self, body: RegexNode, number: int) -> None:
        super().__init__(f"({body.text})", body.can_be_empty, body.ways, [body])
        self.body = body
        self.number = number


class Repetition(RegexNode):
    __slots__ = ("body", "lazy", "least", "most")

    def __init__(self, body: RegexNode, least: int, most: int | None, lazy: bool) -> None:
        if most == 1:
            ways = body.ways + 1 - least
        elif body.ways > 1 or body.can_be_empty:
            # `re` would be slow here, and unlike Go it treats an empty repetition specially.
            ways = MOST_WAYS
        else:
            ways = _WAYS_OF_A_RUN if most is None else min(most - least + 1, _WAYS_OF_A_RUN)
        super().__init__(
            f"(?:{body.text}){{{least},{'' if most is None else most}}}{'?' * lazy}",
            body.can_be_empty or not least,
            ways,
            [body],
        )
        self.copies = max(body.copies * (max(least, 1) if most is None else most), 1)
        self.body = body
        self.least = least
        self.most = most
        self.lazy = lazy
