"""Chooses among the versions of a chart, as Helm does."""

import contextlib
from collections.abc import Collection

from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import DownloadError, InputError
from pykustomize.go.versions import Version, parse_constraint, parse_version

_VERSIONS_SHOWN = 5


def as_version(text: str) -> Version | None:
    with contextlib.suppress(ValueError):
        return parse_version(text)
    return None


def is_exact(text: str) -> bool:
    """Say whether a version is written in full: `1.2.3` and `v1.2.3` are, `1.2` is not."""
    version = as_version(text)
    return version is not None and str(version) == text.removeprefix("v")


class TagFilter(NamedTuple):
    """Says which tags count as versions. `pattern` is a regular expression."""

    needs_three_parts: bool = False
    pattern: str = ""
    prefix: str = ""
    """What stands before the version in a tag. `among` takes it off."""

    def among(self, tags: Collection[str]) -> list[str]:
        from pykustomize.go.re2 import compile_regex

        try:
            search = compile_regex(self.pattern).search
        except ValueError as error:
            raise InputError(f'the filter "{self.pattern}" is malformed: {error}') from None
        tags = [tag.removeprefix(self.prefix) for tag in tags if tag.startswith(self.prefix)]
        return [t for t in tags if search(t) and (t.count(".") > 1 or not self.needs_three_parts)]


ANY_TAG = TagFilter()


def choose_version(offered: Collection[str], wanted: str, chart: str) -> str:
    """Return the version that is spelled as wanted, or else the newest in that range."""
    try:
        constraint = parse_constraint(wanted or "*")
    except ValueError:
        raise InputError(f"{wanted!r} is not a version or a range of versions") from None
    versions = sorted(filter(None, map(as_version, offered)), reverse=True)
    if wanted in offered:
        return wanted
    for version in versions:
        if constraint.allows(version):
            return version.original
    missing = f"version {wanted}" if wanted else "stable version"
    newest = ", ".join(version.original for version in versions[:_VERSIONS_SHOWN])
    raise DownloadError(f"{chart} has no {missing}" + (newest and f"; its newest are {newest}"))
