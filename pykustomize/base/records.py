"""Typed records read from YAML, each of which knows its place in a file.

A record's annotations are its format: `new_tag: str` reads the key `newTag`, in any letter case.
"""

import os
from collections.abc import Callable, Mapping
from types import GenericAlias, UnionType
from typing import Any, ClassVar, Self, get_type_hints

from pykustomize import limits, yaml
from pykustomize.base.lazy import import_module
from pykustomize.base.places import Place
from pykustomize.base.wording import nearest
from pykustomize.errors import LimitError

_TYPE_WORDS = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a mapping",
}


def read_config(text: str, file: str, warn: Callable[[str], None]) -> Any:
    """Read a kustomization or the like, in which the last of a repeated key wins."""

    def on_repeated_key(key: str, line: int) -> None:
        warn(f'{file}:{line}: the key "{key}" is repeated; only the last one counts')

    tree = yaml.read(text, yaml.CONFIG, file, on_repeated_key)
    warn_of_odd_spaces([(tree, Place(file, text))], warn)
    return tree


def warn_of_odd_spaces(documents: list[tuple[Any, Place]], warn: Callable[[str], None]) -> None:
    """Text pasted from a web page may be indented with no-break spaces, and still be valid.

    The documents are of one text, which is searched only once.
    """
    if documents and "\xa0" in documents[0][1].text:
        for tree, place in documents:
            for path, warning in yaml.odd_spaces(tree):
                warn(f"{place.child(*path)}: {warning}")


def plain_tree(value: Any, place: Place, depth: int = 0) -> Any:
    """Return a copy of a caller's value that holds only what YAML could."""
    if depth > limits.YAML_DEPTH:
        message = f"it is nested past the limit of {limits.YAML_DEPTH} levels, or contains itself"
        raise place.error(message, LimitError)
    if value is None or type(value) in (str, bool, int, float):
        return value
    if isinstance(value, Mapping):
        keys = (yaml.text_of(plain_tree(key, place)) for key in value)
        items = zip(keys, value.values(), strict=True)
        return {key: plain_tree(item, place.child(key), depth + 1) for key, item in items}
    if isinstance(value, list | tuple):
        return [plain_tree(item, place.child(i), depth + 1) for i, item in enumerate(value)]
    if isinstance(value, str | os.PathLike):
        return "".join(os.fsdecode(value))
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    raise place.error(f"{place.field or 'it'} is a {type(value).__name__}, which YAML cannot hold")


class Record:
    """Fields that are left out, or null, hold their type's empty value. Do not change a record."""

    place: Place
    _fields: ClassVar[dict[str, tuple[str, Any]]] = {}
    """The name and the type of each field, by its key in lower case."""
    _names: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        own = cls.__annotations__
        if any(isinstance(field_type, str) for field_type in own.values()):
            hints = get_type_hints(cls)
            own = {name: hints[name] for name in own}
        cls._fields = cls._fields | {n.replace("_", "").lower(): (n, t) for n, t in own.items()}
        cls._names = cls._names.union(own)
        for name, field_type in own.items():
            setattr(cls, name, _default(field_type))

    def __init__(self, place: Place, **fields: Any) -> None:
        if not self._names.issuperset(fields):
            raise TypeError(
                f"{type(self).__name__} has no field {min(fields.keys() - self._names)}"
            )
        self.__dict__ = fields
        self.place = place

    def given(self) -> dict[str, Any]:
        """Return the fields that were not left out."""
        return {name: value for name, value in vars(self).copy().items() if name in self._names}

    def has(self, name: str) -> bool:
        return name in self.__dict__

    def has_key(self, key: str) -> bool:
        """Like `has`, but by the key in the file, such as `newTag`."""
        return self.has(self._fields[key.lower()][0])

    def replace(self, **fields: Any) -> Self:
        return type(self)(**{"place": self.place} | self.given() | fields)

    @classmethod
    def read(
        cls,
        tree: Any,
        place: Place,
        *,
        numbers_as_text: bool = False,
        on_unknown: Callable[[str], None] | None = None,
    ) -> Self:
        """Check a tree of builtin values. An unknown key is an error, or goes to `on_unknown`."""
        record: Self = _Reader(numbers_as_text, on_unknown).value(cls, tree, place)
        return record


def pass_over(warning: str) -> None:
    """An `on_unknown` that ignores unknown keys, and spares the work of wording a warning."""


class _RecordElsewhere:
    module: ClassVar[str]

    @classmethod
    def imported(cls) -> type[Record]:
        record: type[Record] = getattr(import_module(f"pykustomize.{cls.module}"), cls.__name__)
        return record


def records_in(module: str, *names: str) -> list[type]:
    """Return stand-ins for a module's records. It is imported only once a field holds one."""
    return [type(name, (_RecordElsewhere,), {"module": module}) for name in names]


class _NewOnEachUse:
    """A field's default, such as an empty list, that no two records may share."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def __get__(self, record: object, owner: object = None) -> Any:
        return self._make()


def _default(field_type: Any) -> Any:
    if isinstance(field_type, UnionType) or field_type is Any:
        return None
    if isinstance(field_type, GenericAlias):
        return _NewOnEachUse(dict if field_type.__origin__ is dict else list)
    if issubclass(field_type, _RecordElsewhere):
        return _NewOnEachUse(lambda: field_type.imported()(Place("")))
    return field_type(Place("")) if issubclass(field_type, Record) else field_type()


class _Reader:
    def __init__(self, numbers_as_text: bool, on_unknown: Callable[[str], None] | None) -> None:
        self._numbers_as_text = numbers_as_text
        self._on_unknown = on_unknown

    def value(self, wanted: Any, node: Any, place: Place) -> Any:
        if wanted is Any:
            return node
        if isinstance(wanted, UnionType):
            return self.value(wanted.__args__[0], node, place)
        if isinstance(wanted, GenericAlias):
            return self._collection(wanted, node, place)
        if issubclass(wanted, _RecordElsewhere):
            wanted = wanted.imported()
        if issubclass(wanted, Record):
            return self._record(wanted, {} if node is None else node, place)
        if node is None:
            return wanted()
        if wanted is str and self._numbers_as_text and not isinstance(node, list | dict):
            return yaml.text_of(node)
        return _checked(wanted, node, place)

    def _collection(self, wanted: GenericAlias, node: Any, place: Place) -> Any:
        inner = wanted.__args__[-1]
        if wanted.__origin__ is list:
            items = enumerate(_checked(list, node, place))
            return [self.value(inner, item, place.child(i)) for i, item in items]
        entries = _checked(dict, node, place).items()
        return {key: self.value(inner, item, place.child(key)) for key, item in entries}

    def _record(self, wanted: type[Record], node: Any, place: Place) -> Record:
        fields = {}
        # In key order, so that of two spellings of one field the same one wins as in kustomize.
        for key, item in sorted(_checked(dict, node, place).items()):
            known = wanted._fields.get(key.lower())
            if known is None:
                self._unknown(wanted, key, place.child(key))
            elif type(item) is known[1]:
                fields[known[0]] = item
            elif item is not None:
                fields[known[0]] = self.value(known[1], item, place.child(key))
        return wanted(place, **fields)

    def _unknown(self, wanted: type[Record], key: str, place: Place) -> None:
        if self._on_unknown is pass_over:
            return
        hint = yaml.typo_hint(key)
        for meant in nearest(key, wanted._fields, likeness=0.4):
            first, *rest = wanted._fields[meant][0].split("_")
            name = first + "".join(word[0].upper() + word[1:] for word in rest)
            hint = hint or f'; the nearest known field is "{name}"'
        message = f'unknown field "{yaml.shown_key(key)}"{hint}'
        if self._on_unknown is None:
            raise place.error(message)
        self._on_unknown(f"{place}: ignored the {message}")


def _checked(wanted: type, node: Any, place: Place) -> Any:
    if type(node) is wanted:
        return node
    found = _TYPE_WORDS.get(type(node), type(node).__name__)
    advice = "; put it in quotes" if wanted is str and isinstance(node, int | float) else ""
    advice += yaml.typo_hint(node) if wanted in (list, dict) else ""
    subject = place.field or "the file"
    raise place.error(f"{subject} must be {_TYPE_WORDS[wanted]}, but is {found}{advice}")
