"""What is printed is always UTF-8 with bare newlines, whatever the locale or the system."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TextIO

from pykustomize.base.wording import counted, harmless_lines
from pykustomize.errors import BuildError

if TYPE_CHECKING:
    from pykustomize.commands.running import Run

_PROGRESS_WIDTH = 24


def print_output(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BuildError(f"cannot write the output: {error.strerror}") from None


def print_json(document: Any) -> None:
    import json

    print_output(json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def print_note(text: str, end: str = "\n") -> None:
    """Notes quote charts and files, which must not command a terminal or a CI runner."""
    # In the C locale, the name of a file holds its UTF-8 as stray bytes.
    text = text.encode(errors="surrogateescape").decode(errors="backslashreplace")
    # There is nowhere left to say that this failed.
    with suppress(OSError):
        _write(sys.stderr, harmless_lines(text) + end)


def print_progress(text: str) -> None:
    """Write over the terminal's last line. The cursor goes back, so that other text replaces it."""
    print_note(text.ljust(_PROGRESS_WIDTH), end="\r")


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print_note(f"Warning: {warning}")


def print_remarks(run: Run) -> None:
    remarks = run.remarks
    for line in remarks.debug_lines:
        print_note(f"Debug: {line}")
    print_warnings(() if run.keywords["quiet"] else remarks.warnings)


def print_failures(run: Run) -> None:
    for root, error in run.failures:
        print_error(error, root if run.has_many_roots else "")
    if run.failures and run.has_many_roots:
        failed = len({root for root, _ in run.failures})
        print_error(BuildError(f"{failed} of {counted(run.root_count, 'root')} failed"))


def print_error(error: BuildError, root: str = "") -> None:
    heading = f"Error in {root}" if root else "Error"
    print_note("\n".join([f"{heading}: {error}", *getattr(error, "__notes__", ())]))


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
