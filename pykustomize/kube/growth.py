"""Stops a small tree from becoming a huge one by copying a value into many places, or itself."""

from __future__ import annotations

from typing import Any

from pykustomize import limits
from pykustomize.errors import LimitError

_NODE_CHARACTERS = 48  # what a node counts for beside its text


class Growth:
    """Counts what the generators and transformers of one build put into its resources."""

    __slots__ = ("_characters",)

    def __init__(self) -> None:
        self._characters = 0

    def add_text(self, characters: int) -> None:
        self._characters += characters
        if self._characters > limits.COPIED_CHARACTERS:
            raise LimitError(
                "what is copied into the resources adds up past the limit of "
                f"{limits.COPIED_CHARACTERS:,} characters"
            )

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
            self.add_text(characters)
            level, depth = below, depth + 1
