"""Content digests, written `algorithm:hex` as in the OCI image specification."""

from __future__ import annotations

import hashlib
import re

from pykustomize.errors import DownloadError


def digest_of(data: bytes, algorithm: str = "sha256") -> str:
    return f"{algorithm}:{hashlib.new(algorithm, data).hexdigest()}"


def is_digest(text: str) -> bool:
    return re.fullmatch(r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}", text) is not None


def has_digest(data: bytes, digest: str) -> bool:
    return is_digest(digest) and digest_of(data, digest.partition(":")[0]) == digest


def describe_mismatch(data: bytes, digest: str, what: str) -> str:
    actual = digest_of(data, digest.partition(":")[0])
    return f"{what} has the digest {actual}, but should have {digest}"


def check_digest(data: bytes, digest: str, what: str) -> None:
    if not has_digest(data, digest):
        raise DownloadError(describe_mismatch(data, digest, what))
