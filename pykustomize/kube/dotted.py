"""Regular expressions whose only special character is `.`, as most names and images are."""

from __future__ import annotations

_PATTERN_CHARACTERS = frozenset("\\.+*?()|[]{}^$")
_PIECE_LENGTH = 4
_FEW_TEXTS = 32  # up to this many, trying each is quicker than indexing them


def is_literal(pattern: str) -> bool:
    return _PATTERN_CHARACTERS.isdisjoint(pattern)


def is_dotted_literal(pattern: str) -> bool:
    return is_literal(pattern.replace(".", ""))


def matches_dotted(pattern: str, text: str) -> bool:
    """Match such a pattern, in far less time than compiling it would take."""
    return len(text) == len(pattern) and (
        text == pattern or all(p in (t, ".") for p, t in zip(pattern, text, strict=True))
    )


class DottedIndex:
    """Finds the texts that such a pattern matches, without trying each.

    A match has the pattern's length, and each of its pieces that has no dot, in the same position.
    So only the texts that have the rarest of those pieces are tried.
    """

    def __init__(self) -> None:
        self._by_length: dict[int, list[str]] = {}
        self._indexed_count: dict[int, int] = {}
        self._by_piece: dict[tuple[int, int, str], list[str]] = {}

    def add(self, text: str) -> None:
        """Add a text that was not added before."""
        self._by_length.setdefault(len(text), []).append(text)

    def matching(self, pattern: str) -> list[str]:
        texts = self._by_length.get(len(pattern), [])
        if len(texts) > _FEW_TEXTS:
            self._index_new_texts(len(pattern))
            holders = (self._by_piece.get(p, []) for p in _pieces(pattern) if "." not in p[2])
            texts = min(holders, key=len, default=texts)
        return [text for text in texts if matches_dotted(pattern, text)]

    def _index_new_texts(self, length: int) -> None:
        texts = self._by_length[length]
        for text in texts[self._indexed_count.get(length, 0) :]:
            for piece in _pieces(text):
                self._by_piece.setdefault(piece, []).append(text)
        self._indexed_count[length] = len(texts)


def _pieces(text: str) -> list[tuple[int, int, str]]:
    """Return each run of a few characters, with the text's length and the run's position."""
    return [(len(text), i, text[i : i + _PIECE_LENGTH]) for i in range(len(text))]
