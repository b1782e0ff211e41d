"""Tries again: after a fault that may pass, or with another credential."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from time import sleep
from typing import TypeVar

from pykustomize import limits
from pykustomize.errors import BuildError, DownloadError, InputError

_Result = TypeVar("_Result")


class PassingFault(Exception):
    """A server is busy or a connection dropped. `wait` is what the server asked for, in seconds."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class RefusedError(DownloadError):
    """A credential was turned down or cannot be read. Another one, or none, may still work."""


def first_accepted(attempts: Iterable[Callable[[], _Result | None]]) -> _Result:
    """Return the first result, or raise the first refusal. None means there was nothing to try."""
    refusals: list[BuildError] = []
    for attempt in attempts:
        try:
            if (result := attempt()) is not None:
                return result
        except (RefusedError, InputError) as refusal:
            refusals.append(refusal)
        except DownloadError as fault:
            # No other credential would help, and each try might wait as long.
            refusals.append(fault)
            break
    raise refusals[0]


def with_retries(attempt: Callable[[], _Result]) -> _Result:
    pauses = list(limits.RETRY_PAUSES)
    while True:
        try:
            return attempt()
        except PassingFault as fault:
            if not pauses:
                raise DownloadError(f"{fault} ({len(limits.RETRY_PAUSES) + 1} tries)") from None
            pause = max(pauses.pop(0), fault.wait or 0)
            if pause > limits.RETRY_AFTER_SECONDS:
                raise DownloadError(f"{fault}, and asks for a wait of {pause:.0f} s") from None
            sleep(pause)
