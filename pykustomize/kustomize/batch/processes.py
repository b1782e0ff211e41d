"""The worker processes of `--jobs`. Each has a session of its own, for all the roots it gets."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import TypeVar

from pykustomize.base.parses import ParseCache
from pykustomize.errors import BuildError
from pykustomize.kustomize.batch.workers import attempt
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, spelling_options

_Item = TypeVar("_Item")
_Done = TypeVar("_Done")

# Neighbouring roots share bases, so they go to one worker. Many chunks keep all workers busy.
_CHUNKS_PER_WORKER = 16

_worker_session: Session


def start_processes(
    session: Session, items: Sequence[_Item], work: Callable[[Session, _Item], _Done], count: int
) -> Iterator[_Done | BuildError] | None:
    """Return the results as they come, in order, or None where there can be no processes."""
    options = session.options.copy()
    options["progress"] = options["on_warning"] = None
    size = max(1, len(items) // (count * _CHUNKS_PER_WORKER))
    try:
        from concurrent.futures import ProcessPoolExecutor

        # A forked worker inherits what was parsed so far. It cannot be pickled for a spawned one.
        parses = session.parses if multiprocessing.get_start_method() == "fork" else None
        setup = options, parses, gc.get_threshold()
        pool = ProcessPoolExecutor(count, None, _start_worker, setup)
        # Not `pool.map`: it cancels its futures on Ctrl-C, and Python 3.11 prints a traceback if
        # the workers of cancelled futures are then stopped.
        chunks = [
            pool.submit(_work_in_worker, work, items[start : start + size])
            for start in range(0, len(items), size)
        ]
    except (ImportError, NotImplementedError, OSError, ValueError):
        _stop_workers()
        return None
    return _results_of(pool, chunks)


def _results_of(pool: Executor, chunks: list[Future[list[_Done]]]) -> Iterator[_Done]:
    with pool:
        try:
            for chunk in chunks:
                yield from chunk.result()
        except BrokenExecutor:
            raise BuildError("a worker was killed, perhaps for memory; try --jobs 1") from None
        except BaseException:
            _stop_workers()
            raise


def _stop_workers() -> None:
    for worker in multiprocessing.active_children():
        worker.terminate()


def _start_worker(
    options: BuildOptions, parses: ParseCache | None, thresholds: tuple[int, int, int]
) -> None:
    from multiprocessing.util import Finalize

    global _worker_session
    gc.set_threshold(*thresholds)
    # The collector writes to each object it visits, so the system would copy the parent's memory.
    gc.freeze()
    # Ctrl-C reaches every process of the terminal. The parent answers it, and stops the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _worker_session = Session.start(options, parses or ParseCache(serves_many_builds=True))
    Finalize(None, _worker_session.close, exitpriority=0)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_in_worker(
    work: Callable[[Session, _Item], _Done], items: Sequence[_Item]
) -> list[_Done | BuildError]:
    with spelling_options(as_flags=True):
        return [attempt(work, _worker_session, item) for item in items]
