"""Reading and setting single values in a resource, with kustomize's rules for their types."""

from __future__ import annotations

from typing import Any

from pykustomize import yaml

Tree = dict[str, Any]


def texts_in(node: Any) -> dict[str, str]:
    """Return a mapping, such as labels, with each value as its text."""
    if type(node) is not dict:
        return {}
    return {key: str(yaml.text_of(value)) for key, value in node.items()}


def set_string(parent: Tree, key: str, text: str) -> None:
    """Set a value that is a string whatever it looks like."""
    if key in parent:
        quoted = type(parent[key]) is yaml.Quoted
    else:
        quoted = not isinstance(yaml.read_scalar(text, yaml.CONFIG), str)
    parent[key] = yaml.Quoted(text) if quoted else text


def retyped(old: Any, text: str) -> Any:
    """Return a value as if typed over another in the file: without quotes, `3` is a number."""
    return yaml.Quoted(text) if type(old) is yaml.Quoted else yaml.read_scalar(text, yaml.RESOURCE)


def set_text(parent: Tree, key: str, text: str) -> None:
    if key in parent:
        parent[key] = retyped(parent[key], text)
    else:
        set_string(parent, key, text)


def set_strings(parent: Tree, key: str, texts: dict[str, str]) -> None:
    """Replace a mapping of strings, such as labels. An empty one is left out."""
    parent.pop(key, None)
    if texts:
        strings = parent[key] = {}
        for name, text in texts.items():
            set_string(strings, name, text)


def is_scalar(node: Any) -> bool:
    return type(node) is not dict and type(node) is not list
