"""Does a piece of work on each of many roots, in several processes once that pays."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from pykustomize.errors import BuildError
from pykustomize.kustomize.session import Session

_Item = TypeVar("_Item")
_Done = TypeVar("_Done")

# The first roots are slow while modules load, so they say little about the rest.
_SECONDS_TO_MEASURE = 0.15
_SECONDS_THAT_PAY_FOR_PROCESSES = 0.5


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def work_on_each(
    session: Session, items: Sequence[_Item], work: Callable[[Session, _Item], _Done], jobs: int = 1
) -> Iterator[_Done | BuildError]:
    """Yield, in order, what `work` returns for each item, or the error that it raises.

    With more than one job, `work`, the items and the results must be fit to be pickled.
    """
    start = time.monotonic()
    for done, item in enumerate(items):
        left, elapsed = len(items) - done, time.monotonic() - start
        is_measured = done > 0 and elapsed > _SECONDS_TO_MEASURE
        if jobs > 1 and left > 1 and is_measured and _pays(elapsed / done * left):
            from pykustomize.kustomize.batch.processes import start_processes

            if results := start_processes(session, items[done:], work, min(jobs, left)):
                yield from results
                return
            jobs = 1
        yield attempt(work, session, item)


def attempt(
    work: Callable[[Session, _Item], _Done], session: Session, item: _Item
) -> _Done | BuildError:
    try:
        return work(session, item)
    except BuildError as error:
        # Its traceback would keep the whole build in memory.
        return error.with_traceback(None)


def _pays(seconds_left: float) -> bool:
    return seconds_left > _SECONDS_THAT_PAY_FOR_PROCESSES
