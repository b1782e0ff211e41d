"""The output of several roots: one stream, or a file for each."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from pykustomize.sources.files.output import write_below


def joined(texts: Mapping[str, str]) -> str:
    """Return the texts as one stream of documents, with a comment that names each."""
    return "".join(f"---\n# Root: {_one_line(name)}\n{text}" for name, text in texts.items())


def write_each(output: str, roots: Iterable[tuple[str, Mapping[str, str]]]) -> None:
    """Write each root's texts, by file name, into its folder below `output`."""
    for folder, texts in roots:
        for name, text in texts.items():
            write_below(output, os.path.normpath(os.path.join(folder, name)), text.encode())


def _one_line(name: str) -> str:
    """A line break in a folder's name must not end the comment."""
    return name if name.isprintable() else ascii(name)
