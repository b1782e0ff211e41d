"""Standard output is always UTF-8 with bare newlines, whatever the locale or the system."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

from pykustomize.errors import BuildError


def print_output(text: str) -> None:
    rest = memoryview(text.encode(errors="surrogateescape"))
    try:
        # Under PYTHONUNBUFFERED a write may take only a part.
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BuildError(f"cannot write the output: {error.strerror}") from None


def print_json(records: Iterable[Any]) -> None:
    import json

    objects = [record._asdict() for record in records]
    print_output(json.dumps(objects, indent=2, ensure_ascii=False) + "\n")


def print_note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print_note(f"Warning: {warning}")


def print_error(error: BuildError) -> None:
    print_note("\n".join([f"Error: {error}", *getattr(error, "__notes__", ())]))
