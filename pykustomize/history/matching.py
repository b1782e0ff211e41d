"""Pairs the things of two sides by keys, or by their order as a line diff does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import Match, SequenceMatcher
from typing import Any, TypeVar

_Thing = TypeVar("_Thing")
_Hashables = Sequence[Hashable]
_IndexPairs = list[tuple[int, int]]

_MOST_PAIRS_FOR_DIFFLIB = 2_500


def paired(
    old: Sequence[_Thing],
    new: Sequence[_Thing],
    keys: Iterable[Callable[[_Thing], Hashable]],
    guesses: Iterable[Callable[[_Thing], Hashable]] = (),
) -> list[tuple[_Thing | None, _Thing | None]]:
    """Return each new thing after its old one or None, and then the old ones that are left.

    Things that have one of `keys` in common are paired in their order. Then each of `guesses` pairs
    two things if no others that are left have the same value, and that is not None.
    """
    old_left, new_left = dict(enumerate(old)), dict(enumerate(new))
    partners: dict[int, _Thing] = {}
    for key, is_guess in [*((key, False) for key in keys), *((key, True) for key in guesses)]:
        old_groups = _grouped(old_left, key)
        for value, news in _grouped(new_left, key).items():
            olds = old_groups.get(value, [])
            if not is_guess or (value is not None and len(olds) == len(news) == 1):
                for old_number, new_number in zip(olds, news, strict=False):
                    partners[new_number] = old_left.pop(old_number)
                    del new_left[new_number]
    return [
        *((partners.get(number), thing) for number, thing in enumerate(new)),
        *((thing, None) for thing in old_left.values()),
    ]


def _grouped(
    things: dict[int, _Thing], key: Callable[[_Thing], Hashable]
) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for number, thing in things.items():
        groups.setdefault(key(thing), []).append(number)
    return groups


class Alignment(SequenceMatcher):  # type: ignore[type-arg]
    """difflib's opcodes and hunks, in about linear time. Its own search can take cubic time.

    As in a patience diff, long sequences are first cut at the items that they surely share.
    """

    def __init__(self, old: _Hashables, new: _Hashables) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Any]:
        blocks: list[Match] = []
        for old, new in _equal_pairs(self._old, self._new, [_unique_pairs, _pairs_by_count]):
            last = blocks[-1] if blocks else None
            if last and (old, new) == (last.a + last.size, last.b + last.size):
                blocks[-1] = Match(last.a, last.b, last.size + 1)
            else:
                blocks.append(Match(old, new, 1))
        return [*blocks, Match(len(self._old), len(self._new), 0)]


def _equal_pairs(
    old: _Hashables,
    new: _Hashables,
    ways_to_cut: Sequence[Callable[[_Hashables, _Hashables], _IndexPairs]],
) -> Iterator[tuple[int, int]]:
    """Yield the indexes of equal items, which rise on both sides."""
    if not (old and new):
        return
    if len(old) * len(new) <= _MOST_PAIRS_FOR_DIFFLIB:
        for a, b, size in SequenceMatcher(None, old, new).get_matching_blocks():
            yield from ((a + step, b + step) for step in range(size))
        return
    cuts = _equal_ends(old, new)
    if not cuts:
        if not ways_to_cut:
            return
        cuts, ways_to_cut = _longest_rising(ways_to_cut[0](old, new)), ways_to_cut[1:]
    old_start = new_start = 0
    for old_end, new_end in [*cuts, (len(old), len(new))]:
        between = _equal_pairs(old[old_start:old_end], new[new_start:new_end], ways_to_cut)
        yield from ((old_start + a, new_start + b) for a, b in between)
        if old_end < len(old):
            yield old_end, new_end
        old_start, new_start = old_end + 1, new_end + 1


def _equal_ends(old: _Hashables, new: _Hashables) -> _IndexPairs:
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    ends = [(len(old) - n, len(new) - n) for n in range(tail, 0, -1)]
    return [(n, n) for n in range(head)] + ends


def _unique_pairs(old: _Hashables, new: _Hashables) -> _IndexPairs:
    in_old, in_new = Counter(old), Counter(new)
    return [(a, b) for a, b in _pairs_by_count(old, new) if in_old[old[a]] == in_new[new[b]] == 1]


def _pairs_by_count(old: _Hashables, new: _Hashables) -> _IndexPairs:
    """Pair an item's first place on one side with its first on the other, and so on."""
    groups = _grouped(dict(enumerate(new)), lambda item: item)
    places = {item: iter(numbers) for item, numbers in groups.items()}
    pairs = ((a, next(places[item], None)) for a, item in enumerate(old) if item in places)
    return [(a, b) for a, b in pairs if b is not None]


def _longest_rising(pairs: _IndexPairs) -> _IndexPairs:
    """Of pairs whose first numbers rise, return the most whose second numbers rise too."""
    ends: _IndexPairs = []  # for each length, the lowest pair that ends such a run
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run, last = [], ends[-1] if ends else None
    while last:
        run.append(last)
        last = before[last]
    return run[::-1]
