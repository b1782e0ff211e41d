"""Versions and constraints on them, read as Masterminds/semver 3.5 reads them for Helm."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, total_ordering

# Masterminds' own bounds. They also bound the work of the patterns below.
_LONGEST_VERSION = 256
_LONGEST_CONSTRAINT = 512
_MOST_ALTERNATIVES = 32
_LARGEST_NUMBER = 2**64 - 1

_SPACES = " \t\n\f\r"
_LABELS = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
_SUFFIXES = rf"(?:-({_LABELS}))?(?:\+({_LABELS}))?"
_VERSION = rf"v?([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?{_SUFFIXES}"
_PART = r"([0-9xX*|]+)"
_PARTIAL_VERSION = rf"v?{_PART}(?:\.{_PART})?(?:\.{_PART})?{_SUFFIXES}"
_HYPHEN_RANGE = rf"[{_SPACES}]*(?P<low>{_PARTIAL_VERSION})[{_SPACES}]+-[{_SPACES}]+"
_HYPHEN_RANGE += rf"(?P<high>{_PARTIAL_VERSION})[{_SPACES}]*"
_COMPARISON = (
    rf"(!=|[<>]=|=[<>]|~>|[=<>~^]|)[{_SPACES}]*{_PARTIAL_VERSION}"
    rf"(?:[{_SPACES}]*,[{_SPACES}]*(?!\Z)|[{_SPACES}]+|\Z)"
)


@total_ordering
class Version:
    """A semantic version. Metadata and the original spelling play no part in comparisons."""

    __slots__ = ("_rank", "major", "metadata", "minor", "original", "patch", "prerelease")

    def __init__(
        self, major: int, minor: int, patch: int, prerelease: str, metadata: str, original: str
    ) -> None:
        self.major = major
        self.minor = minor
        self.patch = patch
        self.prerelease = prerelease
        self.metadata = metadata
        self.original = original
        labels = tuple(map(_label_rank, prerelease.split(".")))
        self._rank = (major, minor, patch, not prerelease, labels)

    @property
    def numbers(self) -> tuple[int, int, int]:
        return self.major, self.minor, self.patch

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Version) and self._rank == other._rank

    def __lt__(self, other: Version) -> bool:
        return self._rank < other._rank

    def __hash__(self) -> int:
        return hash(self._rank)

    def __str__(self) -> str:
        prerelease = self.prerelease and f"-{self.prerelease}"
        metadata = self.metadata and f"+{self.metadata}"
        return f"{self.major}.{self.minor}.{self.patch}{prerelease}{metadata}"

    def __repr__(self) -> str:
        return f"<Version {self}>"


def _label_rank(label: str) -> tuple[bool, int | str]:
    """Numbers sort by value, and before words."""
    if label.isdigit() and int(label) <= _LARGEST_NUMBER:
        return False, int(label)
    return True, label


@lru_cache(maxsize=256)
def parse_version(text: str) -> Version:
    """Read a version leniently: `v1.2` is 1.2.0. Raises ValueError."""
    if len(text) > _LONGEST_VERSION:
        raise ValueError(f"a version may be at most {_LONGEST_VERSION} characters long")
    match = re.fullmatch(_VERSION, text)
    if match is None:
        raise ValueError(f"{text!r} is not a semantic version")
    major, minor, patch = (int(number or 0) for number in match.group(1, 2, 3))
    prerelease, metadata = match.groups("")[3:]
    if max(major, minor, patch) > _LARGEST_NUMBER:
        raise ValueError(f"{text!r} is not a semantic version: a number is too large")
    if any(label.isdigit() and label != str(int(label)) for label in prerelease.split(".")):
        raise ValueError(f"{text!r} is not a semantic version: a pre-release number starts with 0")
    return Version(major, minor, patch, prerelease, metadata, text)


# An operator is given a version, the bound that was written, and how many of the bound's three
# numbers were spelled out: 2 in `1.2` and `1.2.x`, 0 in `*`. The others are zero.
_Operator = Callable[[Version, Version, int], bool]
_Comparison = tuple[_Operator, Version, int]


def _share(version: Version, bound: Version, count: int) -> bool:
    return version.numbers[:count] == bound.numbers[:count]


def _equal(version: Version, bound: Version, given: int) -> bool:
    return version == bound if given == 3 else _tilde(version, bound, given)


def _not_equal(version: Version, bound: Version, given: int) -> bool:
    if given == 1:
        return version.major != bound.major
    if given == 2:
        return not _share(version, bound, 2) or version.prerelease != bound.prerelease
    return version != bound


def _above(version: Version, bound: Version, given: int) -> bool:
    return version.numbers[:given] > bound.numbers[:given] if given in (1, 2) else version > bound


def _at_most(version: Version, bound: Version, given: int) -> bool:
    if given == 3:
        return version <= bound
    count = given or 2
    return version.numbers[:count] <= bound.numbers[:count]


def _tilde(version: Version, bound: Version, given: int) -> bool:
    if given in (0, 3) and bound.numbers == (0, 0, 0):
        return version >= bound
    return version >= bound and _share(version, bound, min(given, 2))


def _caret(version: Version, bound: Version, given: int) -> bool:
    count = 1 if bound.major or given == 1 else 2 if bound.minor or given == 2 else 3
    return version >= bound and _share(version, bound, count)


def _below(version: Version, bound: Version, given: int) -> bool:
    return version < bound


def _at_least(version: Version, bound: Version, given: int) -> bool:
    return version >= bound


_OPERATORS: dict[str, _Operator] = {
    "": _equal,
    "=": _equal,
    "!=": _not_equal,
    ">": _above,
    "<": _below,
    ">=": _at_least,
    "=>": _at_least,
    "<=": _at_most,
    "=<": _at_most,
    "~": _tilde,
    "~>": _tilde,
    "^": _caret,
}


class Constraint:
    """Alternatives, each a list of comparisons that must all hold."""

    __slots__ = ("_alternatives",)

    def __init__(self, alternatives: list[list[_Comparison]]) -> None:
        self._alternatives = alternatives

    def allows(self, version: Version) -> bool:
        """A pre-release passes only through an alternative that names one, as `>=1.19-0` does."""
        return any(
            (not version.prerelease or any(bound.prerelease for _, bound, _ in comparisons))
            and all(holds(version, bound, given) for holds, bound, given in comparisons)
            for comparisons in self._alternatives
        )


@lru_cache(maxsize=256)
def parse_constraint(text: str) -> Constraint:
    """constraint = alternative {"||" alternative}

    `LOW - HIGH` stands for `>= LOW, <= HIGH`. Raises ValueError.
    """
    if len(text) > _LONGEST_CONSTRAINT:
        raise ValueError(f"a constraint may be at most {_LONGEST_CONSTRAINT} characters long")
    expanded = text
    if "-" in text.split():
        expanded = re.sub(_HYPHEN_RANGE, r">= \g<low>, <= \g<high> ", text)
    alternatives = expanded.split("||")
    if len(alternatives) > _MOST_ALTERNATIVES:
        raise ValueError(f"a constraint may have at most {_MOST_ALTERNATIVES} alternatives")
    try:
        return Constraint([_parse_alternative(part.strip(_SPACES)) for part in alternatives])
    except ValueError:
        raise ValueError(f"{text!r} is not a version constraint") from None


def _parse_alternative(text: str) -> list[_Comparison]:
    """alternative = [operator] partial-version {("," | space) [operator] partial-version}"""
    comparisons: list[_Comparison] = []
    while text or not comparisons:
        match = re.match(_COMPARISON, text)
        if match is None:
            raise ValueError(text)
        operator, *numbers, prerelease, _ = match.groups("")
        given = next((i for i, part in enumerate(numbers) if part in ("", "x", "X", "*")), 3)
        bound = (".".join(numbers[:given]) or "0") + (prerelease and f"-{prerelease}")
        comparisons.append((_OPERATORS[operator], parse_version(bound), given))
        text = text[match.end() :]
    return comparisons
