"""Stops a small tree from becoming a huge one by copying a value into many places, or itself."""

from __future__ import annotations

from typing import Any

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.limits import Budget

_NODE_CHARACTERS = 48  # what a node counts for beside its text


class Growth(Budget):
    """Counts the characters that generators and transformers put into a build's resources."""

    __slots__ = ()

    def __init__(self) -> None:
        limit = limits.COPIED_CHARACTERS
        copied = "what is copied into the resources"
        super().__init__(limit, f"{copied} adds up past the limit of {limit:,} characters")

    def add_tree(self, tree: Any, depth: int = 0) -> None:
        """Count a tree that is to be put `depth` levels down in an object."""
        level = [tree]
        while level:
            if depth > limits.YAML_DEPTH:
                message = f"the result is nested past the limit of {limits.YAML_DEPTH} levels"
                raise LimitError(message)
            characters = _NODE_CHARACTERS * len(level)
            below: list[Any] = []
            for node in level:
                if type(node) is dict:
                    characters += sum(map(len, node))
                    below += node.values()
                elif type(node) is list:
                    below += node
                elif isinstance(node, str):
                    characters += len(node)
            self.spend(characters)
            level, depth = below, depth + 1
