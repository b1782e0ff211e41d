"""Sprig's checksums."""

from __future__ import annotations

import hashlib

from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import to_bytes

FUNCTIONS = FunctionTable()


@FUNCTIONS.define("sha1sum", "string")
def sha1sum(text: str) -> str:
    return hashlib.sha1(to_bytes(text), usedforsecurity=False).hexdigest()


@FUNCTIONS.define("sha256sum", "string")
def sha256sum(text: str) -> str:
    return hashlib.sha256(to_bytes(text)).hexdigest()


@FUNCTIONS.define("sha512sum", "string")
def sha512sum(text: str) -> str:
    return hashlib.sha512(to_bytes(text)).hexdigest()


@FUNCTIONS.define("adler32sum", "string")
def adler32sum(text: str) -> str:
    import zlib

    return str(zlib.adler32(to_bytes(text)))
