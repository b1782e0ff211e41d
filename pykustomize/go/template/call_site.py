"""Tells the calls of one function apart, in a way that outlasts edits elsewhere in the template."""

import sys
from traceback import walk_stack
from typing import NamedTuple

from pykustomize.go.template.runner import Runner

_PIECES_LOOKED_AT = 16


class CallSite(NamedTuple):
    actions: tuple[str, ...]
    """The text of each action that is running, from the outermost block to the call itself."""
    line: str
    """What has been printed of the current line."""
    line_above: str


def call_site() -> CallSite:
    """Describe the call that this thread's render is making.

    It reads the runner's frames, so that a render which never asks need not keep track.
    """
    frames = [frame for frame, _ in walk_stack(sys._getframe())]
    blocks = [frame.f_locals for frame in reversed(frames) if frame.f_code is Runner._run.__code__]
    outputs = {id(block["output"]): block["output"] for block in blocks}.values()
    printed = "".join(piece for output in outputs for piece in output[-_PIECES_LOOKED_AT:])
    line_above, line = f"\n{printed}".split("\n")[-2:]
    return CallSite(tuple(block["action"].text for block in blocks), line, line_above)
