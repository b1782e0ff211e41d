"""`typing.NamedTuple` for the modules that every build imports.

Python's own compiles source text for each class. With some thirty such classes, that took a
seventh of the time of a small build. Public types, and modules off that path, use Python's.
Under `from __future__ import annotations`, even one of those adds a millisecond to the start.
"""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple"]


class _WithFields(type):
    """Makes each annotation of a class a field, and the value beside it that field's default."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
        made: Any = super().__new__(cls, name, bases, body | {"__slots__": ()})
        made._fields = tuple(made.__annotations__)
        made._defaults = {field: body[field] for field in made._fields if field in body}
        for position, field in enumerate(made._fields):
            setattr(made, field, property(itemgetter(position)))
        return made  # type: ignore[no-any-return]


class _NamedTuple(tuple[Any, ...], metaclass=_WithFields):
    if TYPE_CHECKING:
        _fields: tuple[str, ...]
        _defaults: dict[str, Any]

    def __new__(cls, *values: Any, **named: Any) -> Self:
        if named or len(values) != len(cls._fields):
            rest, given = cls._fields[len(values) :], cls._defaults | named
            if len(values) > len(cls._fields) or not named.keys() <= set(rest) <= given.keys():
                raise TypeError(f"{cls.__name__} takes the fields {', '.join(cls._fields)}")
            values += tuple(map(given.__getitem__, rest))
        return tuple.__new__(cls, values)

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, **changes: Any) -> Self:
        replaced = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} takes the fields {', '.join(self._fields)}")
        return replaced


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _NamedTuple
