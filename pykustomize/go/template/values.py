"""Go's values as templates see them.

    nil      None       string   str (bytes that are not UTF-8 as surrogate escapes)
    bool     bool       []uint8  bytes
    int      int        []interface {}           list
    float64  float      map[string]interface {}  dict

Every other Go type is a subclass of `Typed`, which lists all that a template can reach in it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from pykustomize.go.template.budget import reserve_items
from pykustomize.go.template.signatures import Function

UNICODE_SPACE = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
"""Go's white space. Python's has four control characters more."""

NIL_ELEMENT = object()
"""A nil that was found in a map or list. Go fails on a field of it, but not of a bare nil."""


class Typed:
    """A value of a Go type that no builtin Python type stands for."""

    __slots__ = ()

    go_type: ClassVar[str]
    """What `typeOf` says."""
    go_kind: ClassVar[str]
    """What `kindOf` says."""
    methods: ClassVar[Mapping[str, Function]] = {}
    """Each takes the value first, which its signature leaves out. `String` is used to print."""
    is_nil: ClassVar[bool] = False
    """A nil map or slice acts as an empty one, but is `null` in JSON."""


class Int64(Typed, int):
    __slots__ = ()
    go_type = go_kind = "int64"


class Uint64(Typed, int):
    __slots__ = ()
    go_type = go_kind = "uint64"


class Uint8(Typed, int):
    __slots__ = ()
    go_type = go_kind = "uint8"


class Slice(Typed, list[Any]):
    __slots__ = ()
    go_kind = "slice"


class Strings(Slice):
    __slots__ = ()
    go_type = "[]string"


class Ints(Slice):
    __slots__ = ()
    go_type = "[]int"


class NilList(Slice):
    __slots__ = ()
    go_type = "[]interface {}"
    is_nil = True


class NilStrings(Strings):
    __slots__ = ()
    is_nil = True


class Map(Typed, dict[str, Any]):
    __slots__ = ()
    go_kind = "map"
    zero: ClassVar[Any] = None
    """The value of a missing key. With None, the map passes for a map[string]interface {}."""

    def as_plain(self) -> dict[str, Any]:
        """Return the same map, not a copy, typed as `set` and `merge` return it."""
        return self


class StringMap(Map):
    __slots__ = ()
    go_type = "map[string]string"
    zero = ""


class NilMap(Map):
    __slots__ = ()
    go_type = "map[string]interface {}"
    is_nil = True


class Struct(Typed):
    """A struct or, with `go_kind = "ptr"` and a `*` in `go_type`, a pointer to one."""

    __slots__ = ()
    go_kind = "struct"
    string_needs_pointer: ClassVar[bool] = False
    """`String` then prints the value only in an action of its own: functions get a copy."""

    def fields(self) -> Mapping[str, Any]:
        """Return the exported fields, in Go's order."""
        return {}

    def all_fields(self) -> Mapping[str, Any]:
        """Return the fields that are printed, which include those that are not exported."""
        return self.fields()

    def to_json(self) -> Any:
        """Return what stands for the struct in JSON and YAML. A dict keeps its order in JSON."""
        return self.fields()


_BUILTIN_TYPES: dict[type, tuple[str, str]] = {
    type(None): ("<nil>", "invalid"),
    bool: ("bool", "bool"),
    int: ("int", "int"),
    float: ("float64", "float64"),
    complex: ("complex128", "complex128"),
    str: ("string", "string"),
    bytes: ("[]uint8", "slice"),
    list: ("[]interface {}", "slice"),
    dict: ("map[string]interface {}", "map"),
}


def type_of(value: Any) -> str:
    builtin = _BUILTIN_TYPES.get(type(value))
    name: str = builtin[0] if builtin else value.go_type
    return name


def kind_of(value: Any) -> str:
    builtin = _BUILTIN_TYPES.get(type(value))
    kind: str = builtin[1] if builtin else value.go_kind
    return kind


def is_nil(value: Any) -> bool:
    return value is None or (isinstance(value, Typed) and value.is_nil)


def is_integer(value: Any) -> bool:
    return isinstance(value, int) and type(value) is not bool


def items_of(sequence: list[Any] | bytes) -> list[Any]:
    if isinstance(sequence, list):
        return sequence
    reserve_items(len(sequence), 1)
    return list(map(Uint8, sequence))


def is_stray_byte(character: str) -> bool:
    """Whether the character stands for a byte that is not UTF-8."""
    return "\ud800" <= character <= "\udfff"


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
