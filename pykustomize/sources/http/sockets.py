"""Connects to whichever of a host's addresses answers first."""

from __future__ import annotations

import contextlib
import itertools
import queue
import socket
import threading
from typing import Any

from pykustomize import limits
from pykustomize.sources.http.servers import Server

# How long one address has to itself before the next is tried beside it (RFC 8305; Go's figure).
_HEAD_START_SECONDS = 0.3


class DeadHostError(OSError):
    """A connection was neither taken nor refused in time."""


def connect(origin: Server) -> socket.socket:
    """Race the host's addresses, so that a dead route costs a moment and not a whole timeout."""
    addresses = _addresses_of(origin)
    outcomes: queue.SimpleQueue[socket.socket | OSError] = queue.SimpleQueue()
    first_place = threading.Lock()
    failures: list[OSError] = []

    def attempt(family: int, address: Any) -> None:
        try:
            connected = _connect_to_address(family, address)
        except OSError as error:
            outcomes.put(error)
        else:
            if first_place.acquire(blocking=False):
                outcomes.put(connected)
            else:
                connected.close()

    waiting = addresses[::-1]
    while len(failures) < len(addresses):
        if waiting:
            threading.Thread(target=attempt, args=waiting.pop(), daemon=True).start()
        with contextlib.suppress(queue.Empty):
            outcome = outcomes.get(timeout=_HEAD_START_SECONDS)
            if not isinstance(outcome, OSError):
                return outcome
            failures.append(outcome)
    # An address without a route fails at once. The last failure says more.
    raise failures[-1]


def _connect_to_address(family: int, address: Any) -> socket.socket:
    new = socket.socket(family)
    new.settimeout(limits.CONNECT_SECONDS)
    try:
        new.connect(address)
    except OSError as error:
        new.close()
        if isinstance(error, TimeoutError):
            raise DeadHostError(f"no connection within {limits.CONNECT_SECONDS} s") from None
        raise
    new.settimeout(limits.SILENCE_SECONDS)
    return new


def _addresses_of(origin: Server) -> list[tuple[int, Any]]:
    """Return a host's addresses, each after its family, with IPv6 and IPv4 taking turns."""
    by_family: dict[int, list[tuple[int, Any]]] = {}
    for family, *_, address in socket.getaddrinfo(origin.host, origin.port, 0, socket.SOCK_STREAM):
        by_family.setdefault(family, []).append((family, address))
    return list(filter(None, itertools.chain(*itertools.zip_longest(*by_family.values()))))
