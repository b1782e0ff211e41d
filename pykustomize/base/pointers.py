"""JSON pointers (RFC 6901), such as `/metadata/labels/app.kubernetes.io~1name`."""

from __future__ import annotations

from collections.abc import Iterable


def read_pointer(pointer: str) -> list[str]:
    """Return a pointer's steps. Whatever stands before its first slash is ignored."""
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def write_pointer(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)
