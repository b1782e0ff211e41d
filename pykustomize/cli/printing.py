"""What is printed is always UTF-8 with bare newlines, whatever the locale or the system."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TextIO

from pykustomize.errors import BuildError


def print_output(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BuildError(f"cannot write the output: {error.strerror}") from None


def print_json(records: Iterable[Any]) -> None:
    import json

    objects = [record._asdict() for record in records]
    print_output(json.dumps(objects, indent=2, ensure_ascii=False) + "\n")


def print_note(text: str) -> None:
    # There is nowhere left to say that this failed.
    with suppress(OSError):
        _write(sys.stderr, text + "\n")


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print_note(f"Warning: {warning}")


def print_error(error: BuildError) -> None:
    print_note("\n".join([f"Error: {error}", *getattr(error, "__notes__", ())]))


def _write(stream: TextIO | None, text: str) -> None:
    if not text:
        return
    if stream is None:
        raise OSError(0, "it is closed")
    rest = memoryview(text.encode(errors="surrogateescape"))
    # Under PYTHONUNBUFFERED a write may take only a part.
    while rest:
        rest = rest[stream.buffer.write(rest) :]
    stream.buffer.flush()
