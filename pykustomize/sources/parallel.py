"""Runs a few downloads at once."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from pykustomize import limits

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_in_parallel(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Return the results in order, or raise the error of the first item that failed."""
    results: dict[int, _Result] = {}
    errors: dict[int, Exception] = {}
    waiting = list(enumerate(items))[::-1]

    def work() -> None:
        while not errors:
            try:
                position, item = waiting.pop()
            except IndexError:
                return
            try:
                results[position] = function(item)
            except Exception as error:
                errors[position] = error

    # Daemons, since an executor's threads would hold up Ctrl-C until every download ended.
    others = min(len(items), limits.PARALLEL_DOWNLOADS) - 1
    # A thread inherits no context, such as how messages spell options.
    contexts = [contextvars.copy_context() for _ in range(others)]
    threads = [threading.Thread(target=each.run, args=[work], daemon=True) for each in contexts]
    for thread in threads:
        thread.start()
    try:
        work()
    finally:
        waiting.clear()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[min(errors)]
    return [results[position] for position in range(len(items))]
