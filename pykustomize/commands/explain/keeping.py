"""Keeps recorded builds for as long as a new build would come out the same."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pykustomize import limits
from pykustomize.commands.explain.answers import Recording
from pykustomize.kustomize.run import Target
from pykustomize.kustomize.session import Session

_NOT_INPUTS = ("progress", "on_warning")

Kept = dict[str, Recording]
"""By target and options, the most recently used last."""


@contextmanager
def recording_of(session: Session, target: Target, kept: Kept) -> Iterator[Recording]:
    """While in use it is out of `kept`, so no two threads share one, and none needs a lock."""
    inputs = {name: value for name, value in session.options.items() if name not in _NOT_INPUTS}
    key = repr((os.getcwd(), target, inputs))
    recording = kept.pop(key, None)
    if recording is None or not recording.built.reads.hold_in(session.tree):
        recording = Recording.of(session, target)
    # Nobody knows what a caller's function reads, and a download that failed may work next time.
    is_repeatable = not (session.options["transformers"] or recording.built.failures)
    try:
        yield recording
    finally:
        if is_repeatable and session.remotes.are_pinned:
            kept[key] = recording
            for old in list(kept)[: -limits.KEPT_RECORDINGS]:
                kept.pop(old, None)
