"""Values as Go prints them."""

from typing import Any


def format_value(value: Any) -> str:
    raise NotImplementedError


def to_text(value: Any) -> str:
    raise NotImplementedError
