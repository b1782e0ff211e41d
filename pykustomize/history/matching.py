"""Pairs the things of two sides by keys, from the strictest key to the loosest."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

_Thing = TypeVar("_Thing")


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
