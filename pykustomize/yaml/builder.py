"""The part of reading that is not syntax: aliases, merge keys, repeated keys and limits."""

from typing import Any

from pykustomize import limits
from pykustomize.errors import InputError, LimitError
from pykustomize.yaml.dialects import Dialect
from pykustomize.yaml.scalars import Spelled, shown_key

MERGE: Any = object()
"""Stands for the unquoted key `<<`."""

UNFINISHED = object()
"""The value of an anchor whose node is still being read."""

_CHARACTERS_PER_NODE = 64


class Unsupported(Exception):
    """The fast reader does not fully understand a document, which may or may not be valid."""


class Repeat:
    """A key that `mapping` has more than once. The mapping holds the last value."""

    def __init__(
        self, key: str, line: int, mapping: dict[str, Any], earlier_value: Any, value: Any
    ) -> None:
        self.key = key
        self.line = line
        self.mapping = mapping
        self.earlier_value = earlier_value
        self.value = value

    def replace(self, **fields: Any) -> "Repeat":
        return Repeat(**vars(self) | fields)

    @property
    def message(self) -> str:
        return f'the key "{shown_key(self.key)}" is repeated'

    def error(self, file: str | None) -> InputError:
        return InputError(self.message, file, self.line)


def too_deep() -> LimitError:
    return LimitError(
        f"the data is nested more than {limits.YAML_DEPTH} levels deep, or contains itself"
    )


def collection_as_key() -> InputError:
    return InputError("a key is a list or a mapping; if it is text, put it in quotes")


class Builder:
    """Makes the values of one text, for either reader. Its errors have no place yet."""

    __slots__ = (
        "_alias_limit",
        "_alias_nodes",
        "_inherited",
        "anchors",
        "dialect",
        "repeats",
    )

    sees_every_key = False
    """If False, a reader may assign a new key itself, which is faster than `put`."""

    def __init__(self, dialect: Dialect, characters: int) -> None:
        self.dialect = dialect
        self._alias_limit = min(
            limits.YAML_ALIAS_NODES, characters * limits.YAML_ALIAS_NODES_PER_CHARACTER
        )
        self._alias_nodes = 0
        self.start_document()

    def start_document(self) -> None:
        self.anchors: dict[str, Any] = {}
        self.repeats: list[Repeat] = []
        # The keys that each mapping got from `<<`, by its id. Holding it keeps the id from reuse.
        self._inherited: dict[int, tuple[dict[str, Any], set[str]]] = {}

    def key(self, text: str) -> Any:
        """Return what an unquoted key stands for."""
        return MERGE if text == "<<" else self.dialect.key(text)

    def put(self, mapping: dict[str, Any], key: Any, value: Any, row: int) -> None:
        if key is MERGE:
            if id(mapping) in self._inherited and self.dialect.go_yaml_version == 3:
                self.repeats.append(Repeat("<<", row + 1, mapping, None, value))
            self._merge(mapping, value)
            return
        if key in mapping:
            _, inherited = self._inherited.get(id(mapping), (mapping, set()))
            if key not in inherited:
                self.repeats.append(Repeat(key, row + 1, mapping, mapping[key], value))
            inherited.discard(key)
        mapping[key] = value

    def append(self, items: list[Any], value: Any, row: int) -> None:
        items.append(value)

    def _merge(self, mapping: dict[str, Any], value: Any) -> None:
        sources = value if type(value) is list else [value]
        if any(type(source) is not dict for source in sources):
            raise InputError("the merge key << needs a mapping or a list of mappings")
        _, inherited = self._inherited.setdefault(id(mapping), (mapping, set()))
        overrides_earlier_keys = self.dialect.go_yaml_version == 2
        for source in reversed(sources):
            for key, item in source.items():
                if key not in mapping:
                    inherited.add(key)
                if overrides_earlier_keys or key in inherited:
                    mapping[key] = item

    def finish_anchor(self, name: str, value: Any) -> None:
        # An anchor of the same name inside the node comes later in the text, and so wins.
        if self.anchors[name] is UNFINISHED:
            self.anchors[name] = value

    def alias(self, name: str, depth: int) -> Any:
        """Return a copy of an anchor's value, to be placed inside `depth` collections."""
        if name not in self.anchors:
            raise InputError("an alias (*) has no anchor (&) before it; if it is text, quote it")
        if self.anchors[name] is UNFINISHED:
            raise LimitError("an alias makes the data contain itself")
        return self._copy(self.anchors[name], depth)

    def _copy(self, node: Any, depth: int) -> Any:
        kind = type(node)
        if kind is dict or kind is list:
            if depth >= limits.YAML_DEPTH:
                raise too_deep()
            self._count_copy(sum(map(len, node)) if kind is dict else 0)
            if kind is list:
                return [self._copy(item, depth + 1) for item in node]
            return {key: self._copy(item, depth + 1) for key, item in node.items()}
        text = node.text if kind is Spelled else node
        self._count_copy(len(text) if isinstance(text, str) else 0)
        return node

    def _count_copy(self, characters: int) -> None:
        self._alias_nodes += 1 + characters // _CHARACTERS_PER_NODE
        if self._alias_nodes > self._alias_limit:
            raise LimitError(
                f"aliases expand to more than {self._alias_limit:,} nodes, "
                "the limit for a text of this size"
            )
