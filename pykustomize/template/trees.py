"""Walks over nested values."""

from typing import Any


def to_tree(value: Any) -> Any:
    raise NotImplementedError
