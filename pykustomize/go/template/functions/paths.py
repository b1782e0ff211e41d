"""Go's `path` package. The `os` forms act as on Linux, so that a chart renders alike everywhere."""

from __future__ import annotations

import posixpath

from pykustomize.go.template.signatures import FunctionTable

FUNCTIONS = FunctionTable()


@FUNCTIONS.define("base osBase", "string")
def base(path: str) -> str:
    return posixpath.basename(path.rstrip("/")) or ("/" if path else ".")


@FUNCTIONS.define("dir osDir", "string")
def folder(path: str) -> str:
    return clean(posixpath.dirname(path))


@FUNCTIONS.define("clean osClean", "string")
def clean(path: str) -> str:
    # normpath keeps two leading slashes, and some versions of it stop at a NUL.
    parts: list[str] = []
    for part in path.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", ".") and not (part == ".." and is_absolute(path)):
            parts.append(part)
    joined = "/".join(parts)
    return f"/{joined}" if is_absolute(path) else joined or "."


@FUNCTIONS.define("ext osExt", "string")
def extension(path: str) -> str:
    _, dot, ending = posixpath.basename(path).rpartition(".")
    return dot and dot + ending


@FUNCTIONS.define("isAbs osIsAbs", "string")
def is_absolute(path: str) -> bool:
    return path.startswith("/")
