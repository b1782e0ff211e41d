"""The dotted paths of replacements: `spec.containers.[name=web].args.0`.

A source's path names one place. A target's may name many: it takes `*`, and in `[key=value]` the
value is a regular expression that may match anywhere in the text.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from pykustomize import limits
from pykustomize.base.trees import KeyPath
from pykustomize.errors import InputError, LimitError, ResourceError
from pykustomize.kube.dotted import is_literal
from pykustomize.kube.nodes import describe, is_collection, name_path, parse_int64
from pykustomize.kube.targets import TextTest, compile_pattern
from pykustomize.yaml import RESOURCE, Quoted, is_null, last_wins, read, read_scalar, text_of, write


@lru_cache(4096)
def split_path(path: str) -> tuple[str, ...]:
    r"""Split at dots, but not at `\.` or within brackets. `[a.b]` is the key `a.b`."""
    if path.count(".") > limits.YAML_DEPTH:
        raise LimitError(f"a field path is past the limit of {limits.YAML_DEPTH} steps")
    pieces: list[str] = []
    for piece in path.removeprefix(".").split("."):
        if pieces and pieces[-1].endswith("\\"):
            pieces[-1] = f"{pieces[-1][:-1]}.{piece}"
        else:
            pieces.append(piece)
    steps = []
    remaining = iter(pieces)
    for step in remaining:
        if step.startswith("[") and not step.endswith("]"):
            for piece in remaining:
                step += "." + piece
                if piece.endswith("]"):
                    break
            if "=" not in step:
                step = step.strip("[]")
        steps.append(step)
    return tuple(steps)


class Slot:
    """Where a node is, so that it can be replaced."""

    __slots__ = ("holder", "is_lost", "is_new", "key", "path")

    def __init__(self, holder: Any, key: str | int = 0) -> None:
        self.holder = holder
        self.key = key
        self.path: KeyPath = ()  # of a new node: up to the first step that is new
        self.is_new = False
        self.is_lost = False  # in a copy that kustomize changes and then throws away

    @property
    def node(self) -> Any:
        return self.holder[self.key]

    def child(self, key: str | int, is_new: bool = False) -> Slot:
        child = Slot(self.holder[self.key], key)
        child.path = self.path if self.is_new else (*self.path, key)
        child.is_new = self.is_new or is_new
        child.is_lost = self.is_lost
        return child

    def lost_with(self, node: Any) -> Slot:
        slot = Slot([node])
        slot.path, slot.is_lost = self.path, True
        return slot

    def expect(self, kind: type, step: str) -> None:
        if type(self.node) is not kind:
            name = "what is created" if self.is_new else name_path(self.path)
            raise ResourceError(
                f"{step!r} needs {describe(kind())}, but {name} is {describe(self.node)}"
            )


def follow(slot: Slot, step: str) -> Slot:
    """Take one step of a source's path."""
    step = step.strip()
    if not step:
        return slot
    if step == "*":
        raise InputError("a source's field path cannot have `*`")
    slot.expect(dict if _is_source_key(step) else list, step)
    key = _key_in(slot.node, step)
    if key is None:
        raise _not_found(slot, step)
    return slot.child(key)


def nodes_along(node: Any, steps: Sequence[str]) -> list[Any]:
    """Return the node after each step of a source's path, as far as `follow` would get."""
    nodes = []
    for step in map(str.strip, steps):
        if step:
            try:
                key = _key_in(node, step)
            except InputError:
                break
            if key is None:
                break
            node = node[key]
        nodes.append(node)
    return nodes


def _key_in(node: Any, step: str) -> str | int | None:
    """Return the key or the index that a step of a source's path names, if the node has it."""
    if _is_source_key(step):
        return step if type(node) is dict and step in node else None
    if type(node) is not list or step == "*":
        return None
    index = len(node) - 1 if step == "-" else parse_int64(step)
    if index is None:
        index = _index_of_equal(node, *_split_condition(step))
    return index if 0 <= index < len(node) else None


@lru_cache(4096)
def _is_source_key(step: str) -> bool:
    return step not in ("*", "-") and parse_int64(step) is None and not _is_condition(step)


@lru_cache(4096)
def _is_target_key(step: str) -> bool:
    return step != "*" and _parse_index(step) is None and not _is_condition(step)


def reach(body: dict[str, Any], steps: Sequence[str]) -> Slot:
    """Follow a path as a source's, but make the keys and `[key=value]` elements that it lacks."""
    slot = Slot([body])
    steps = [step.strip() for step in steps if step.strip()]
    for taken, step in enumerate(steps, 1):
        if _is_condition(step):
            key, text = _split_condition(step)
            if type(slot.node) is list and _index_of_equal(slot.node, key, text) < 0:
                slot.node.append(_new_element(key, text))
        elif type(slot.node) is dict:
            slot.node.setdefault(step, _new_node(steps[taken:], ""))
        slot = follow(slot, step)
    return slot


def _index_of_equal(elements: list[Any], key: str, text: str) -> int:
    return next((i for i, node in _candidates(elements, key) if text_of(node) == text), -1)


def match(slot: Slot, steps: Sequence[str], new_leaf: Any = None) -> list[Slot]:
    """Find a target's slots. With `new_leaf`, what is missing is made, and ends in that."""
    if not steps:
        return [slot]
    step, rest = steps[0], steps[1:]
    kind = dict if _is_target_key(step) else list
    if type(slot.node) is not kind:
        if is_null(slot.node):
            slot = slot.lost_with(kind())
        slot.expect(kind, step)
    if kind is dict:
        return _match_key(slot, step, rest, new_leaf)
    if _is_condition(step):
        return _match_condition(slot, step, rest, new_leaf)
    index = _parse_index(step)
    if index is None:
        elements = map(slot.child, range(len(slot.node)))
        return [found for element in elements for found in match(element, rest, new_leaf)]
    is_new = index == len(slot.node) and new_leaf is not None
    if is_new:
        slot.node.append(_new_node(rest, new_leaf))
    if index >= len(slot.node):
        raise _not_found(slot, step)
    return match(slot.child(index, is_new), rest, new_leaf)


def _match_key(slot: Slot, key: str, rest: Sequence[str], new_leaf: Any) -> list[Slot]:
    is_new = key not in slot.node
    if is_new:
        if new_leaf is None:
            return []
        if not key:
            raise ResourceError("the path has an empty step")
        slot.node[key] = _new_node(rest, new_leaf)
    child = slot.child(key, is_new)
    if rest and not is_collection(child.node):
        child = child.lost_with(parse_embedded(child))
    return match(child, rest, new_leaf)


def _match_condition(slot: Slot, step: str, rest: Sequence[str], new_leaf: Any) -> list[Slot]:
    key, pattern = _split_condition(step)
    occurs_in = _searcher(pattern)
    rest = rest if key else ()
    found = [
        each
        for index, node in _candidates(slot.node, key)
        if occurs_in(_as_written(node))
        for each in match(slot.child(index), rest, new_leaf)
    ]
    if found or new_leaf is None:
        return found
    if occurs_in(pattern):
        slot.node.append(_new_element(key, pattern))
        found = match(slot.child(len(slot.node) - 1, is_new=True), rest, new_leaf)
    if not found:
        raise ResourceError(f"no element can be made in {name_path(slot.path)} to match {step!r}")
    return found


def parse_embedded(slot: Slot) -> Any:
    """Read the YAML or JSON that a scalar holds."""
    text = text_of(slot.node)
    if not text.strip():
        raise ResourceError(f"the path goes on below {name_path(slot.path)}, which is empty")
    try:
        return read(text, RESOURCE, on_repeated_key=last_wins)
    except InputError:
        # The reader's message could quote a Secret.
        raise ResourceError(
            f"the path goes on into the text of {name_path(slot.path)}, which is not YAML or JSON"
        ) from None


def _new_node(rest: Sequence[str], new_leaf: Any) -> Any:
    if not rest:
        return type(new_leaf)() if is_collection(new_leaf) else ""
    return [] if _is_condition(rest[0]) or _parse_index(rest[0]) is not None else {}


def _new_element(key: str, text: str) -> Any:
    value = read_scalar(text, RESOURCE)
    return {key: value} if key else value


def _parse_index(step: str) -> int | None:
    index = parse_int64(step)
    return index if index is not None and index >= 0 else None


def _is_condition(step: str) -> bool:
    return step.startswith("[") and step.endswith("]")


def _split_condition(step: str) -> tuple[str, str]:
    key, equals, value = step[1:-1].partition("=")
    if not equals:
        raise InputError(f"{step!r} must be [key=value], [=value], or a key with a dot in it")
    return key, value


def _candidates(elements: list[Any], key: str) -> Iterator[tuple[int, Any]]:
    """Yield the nodes that a condition tests: `[=value]` tests the elements themselves."""
    for index, element in enumerate(elements):
        if not key:
            yield index, element
        elif type(element) is dict and key in element:
            yield index, element[key]


def _as_written(node: Any) -> str:
    """A pattern is held against a value's YAML, so `^web$` does not match a quoted "web"."""
    if is_collection(node):
        return write(node).strip()
    return f'"{node}"' if type(node) is Quoted else text_of(node)


def _searcher(pattern: str) -> TextTest:
    return (lambda text: pattern in text) if is_literal(pattern) else compile_pattern(pattern)


def _not_found(slot: Slot, step: str) -> ResourceError:
    return ResourceError(f"there is no {step!r} in {name_path(slot.path)}")
