"""Sprig's functions on semantic versions."""

from __future__ import annotations

from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import Struct, Uint64
from pykustomize.go.versions import Version, parse_constraint, parse_version

FUNCTIONS = FunctionTable()

_POINTER = "*semver.Version"


@FUNCTIONS.define("semverCompare", "string, string")
def semver_compare(constraint: str, version: str) -> bool:
    try:
        allowed = parse_constraint(constraint)
    except ValueError:
        raise EvaluationError('"%s" is not a version constraint', constraint) from None
    return allowed.allows(_parse(version))


@FUNCTIONS.define("semver", "string")
def semver(text: str) -> VersionPointer:
    return VersionPointer(_parse(text))


def _parse(text: str) -> Version:
    try:
        return parse_version(text)
    except ValueError:
        raise EvaluationError('"%s" is not a semantic version', text) from None


class VersionValue(Struct):
    __slots__ = ("version",)
    go_type = "semver.Version"
    methods = FunctionTable()

    def __init__(self, version: Version) -> None:
        self.version = version

    @methods.define("String")
    def to_json(self) -> str:
        return str(self.version)

    @methods.define("Major")
    def major(self) -> Uint64:
        return Uint64(self.version.major)

    @methods.define("Minor")
    def minor(self) -> Uint64:
        return Uint64(self.version.minor)

    @methods.define("Patch")
    def patch(self) -> Uint64:
        return Uint64(self.version.patch)

    @methods.define("Prerelease")
    def prerelease(self) -> str:
        return self.version.prerelease

    @methods.define("Metadata")
    def metadata(self) -> str:
        return self.version.metadata

    @methods.define("IncMajor")
    def next_major(self) -> VersionValue:
        return _derive((self.version.major + 1, 0, 0))

    @methods.define("IncMinor")
    def next_minor(self) -> VersionValue:
        return _derive((self.version.major, self.version.minor + 1, 0))

    @methods.define("IncPatch")
    def next_patch(self) -> VersionValue:
        """The release that follows a pre-release has the same numbers."""
        major, minor, patch = self.version.numbers
        return _derive((major, minor, patch + (not self.version.prerelease)))

    @methods.define("SetPrerelease", "string")
    def with_prerelease(self, prerelease: str) -> VersionValue:
        return _derive(self.version.numbers, prerelease, self.version.metadata)

    @methods.define("SetMetadata", "string")
    def with_metadata(self, metadata: str) -> VersionValue:
        return _derive(self.version.numbers, self.version.prerelease, metadata)


def _derive(
    numbers: tuple[int, int, int], prerelease: str = "", metadata: str = ""
) -> VersionValue:
    if "+" in prerelease:
        raise EvaluationError("a pre-release cannot hold a +")
    return VersionValue(_parse(str(Version(*numbers, prerelease, metadata, ""))))


class VersionPointer(VersionValue):
    """Only the pointer that `semver` returns can be compared, as in Go."""

    __slots__ = ()
    go_type = _POINTER
    go_kind = "ptr"
    methods = FunctionTable(VersionValue.methods)

    @methods.define("Original")
    def original(self) -> str:
        return self.version.original

    @methods.define("Compare", _POINTER)
    def compare(self, other: VersionPointer) -> int:
        return self.is_above(other) - self.is_below(other)

    @methods.define("Equal", _POINTER)
    def equals(self, other: VersionPointer) -> bool:
        return self.version == other.version

    @methods.define("LessThan", _POINTER)
    def is_below(self, other: VersionPointer) -> bool:
        return self.version < other.version

    @methods.define("LessThanEqual", _POINTER)
    def is_at_most(self, other: VersionPointer) -> bool:
        return self.version <= other.version

    @methods.define("GreaterThan", _POINTER)
    def is_above(self, other: VersionPointer) -> bool:
        return self.version > other.version

    @methods.define("GreaterThanEqual", _POINTER)
    def is_at_least(self, other: VersionPointer) -> bool:
        return self.version >= other.version
