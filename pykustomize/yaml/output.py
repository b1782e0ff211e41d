"""What all writers share: the types that they take, and the limits on what they make."""

from __future__ import annotations

from functools import cache
from typing import Any

from pykustomize import limits
from pykustomize.errors import InputError
from pykustomize.limits import Budget
from pykustomize.yaml.builder import too_deep
from pykustomize.yaml.scalars import Spelled
from pykustomize.yaml.styles import BREAKS, WIDTH


def to_builtin(node: Any) -> Any:
    """Return one node as a builtin of JSON's types. Bytes are base64 there."""
    if node is None or type(node) in (str, bool, int, float, dict, list):
        return node
    if type(node) is Spelled:
        return node.value
    if isinstance(node, str):
        return "".join((node, ""))
    if isinstance(node, (bytes, bytearray)):
        import binascii

        return binascii.b2a_base64(node, newline=False).decode()
    if isinstance(node, (list, tuple)):
        return list(node)
    if isinstance(node, dict):
        return dict(node)
    if isinstance(node, (int, float)):
        return int(node) if isinstance(node, int) else float(node)
    raise InputError(f"a value of type {type(node).__name__} cannot be written")


@cache
def _messages(nodes: int, size: int) -> tuple[str, str]:
    """Charts write many tiny documents, which take less time than making these texts."""
    return (
        f"one document would have more than {nodes:,} nodes",
        f"one document would be larger than {size // limits.MIB} MiB",
    )


class OutputLimits:
    """Stops a writer whose tree shares nodes, and so may be far larger than its memory."""

    __slots__ = ("_nodes", "characters")

    def __init__(self) -> None:
        nodes, size = limits.WRITTEN_NODES, limits.WRITTEN_CHARACTERS
        too_many, too_large = _messages(nodes, size)
        self._nodes = Budget(nodes, too_many)
        self.characters = Budget(size, too_large)

    def enter(self, size: int, depth: int) -> None:
        """Account for a collection of `size` entries that is inside `depth` others."""
        if depth >= limits.YAML_DEPTH:
            raise too_deep()
        self._nodes.spend(size)

    def check_room_for(self, text: str, indent: int) -> None:
        """Refuse a string before indenting its lines could fill the memory."""
        folds = min(text.count(" "), len(text) // max(WIDTH - indent, 1))
        size = len(text) + indent * (sum(map(text.count, BREAKS)) + folds)
        self.characters.spend(size)
        self.characters.left += size
