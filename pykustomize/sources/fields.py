"""Reads fields of documents from elsewhere, which may have any shape."""

from __future__ import annotations

from pykustomize import yaml


def scalar_text(value: object) -> str:
    """Return a scalar as it was written. Null, a map or a list is empty."""
    return "" if yaml.is_null(value) else yaml.text_of(value)


def text_at(document: object, key: str) -> str:
    return scalar_text(document.get(key)) if isinstance(document, dict) else ""
