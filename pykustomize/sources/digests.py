"""Content digests, written `algorithm:hex` as in the OCI image specification."""

from __future__ import annotations

import hashlib
import re

from pykustomize.errors import DownloadError

# By the length of a digest in hex. An index seldom names the algorithm, and may use an old one.
_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256", 96: "sha384", 128: "sha512"}


def digest_of(data: bytes, algorithm: str = "sha256") -> str:
    return f"{algorithm}:{hashlib.new(algorithm, data, usedforsecurity=False).hexdigest()}"


def is_digest(text: str) -> bool:
    """Say whether a registry may use this digest."""
    return re.fullmatch(r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}", text) is not None


def read_index_digest(text: str) -> str:
    """Return an index's digest with its algorithm, or "" for a text that cannot be checked."""
    number = text.lower().rpartition(":")[2]
    algorithm = _ALGORITHMS.get(len(number))
    return f"{algorithm}:{number}" if algorithm and re.fullmatch(r"[0-9a-f]+", number) else ""


def has_digest(data: bytes, digest: str) -> bool:
    return bool(digest) and digest_of(data, digest.partition(":")[0]) == digest


def describe_mismatch(data: bytes, digest: str, what: str) -> str:
    actual = digest_of(data, digest.partition(":")[0])
    return f"{what} has the digest {actual}, but should have {digest}"


def check_digest(data: bytes, digest: str, what: str) -> None:
    if not has_digest(data, digest):
        raise DownloadError(describe_mismatch(data, digest, what))
