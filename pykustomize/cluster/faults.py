"""A reason for which the API server refuses an object, and the text that we do not judge."""

from __future__ import annotations

import re
from typing import Any, Literal, NamedTuple

from pykustomize.base.field_paths import spelled_step
from pykustomize.base.trees import KeyPath, node_at, walk
from pykustomize.yaml import shown_key, text_at

Apply = Literal["server-side", "client-side"]

# Variables, our placeholders, SOPS values, and the markers of Argo CD's Vault plugin.
_FILLED_LATER = re.compile(r"\$[{(]|(?i:PLACEHOLDER_)|ENC\[|<path:")
UNKNOWN_FIELD = "is not a known field"


class Fault(NamedTuple):
    path: KeyPath
    """The field to change. It may be one that is missing."""
    problem: str
    """The rest of a sentence that starts with the field: `must be a list`. It holds no value."""
    advice: str = ""
    others: tuple[KeyPath, ...] = ()
    """The fields that it conflicts with, or that decide the rule."""
    only: Apply | None = None
    """The way of applying that alone refuses it."""
    is_removed_api: bool = False
    is_about_change: bool = False
    """Only the update is refused. The object would be taken if it were made anew."""

    def message(self, body: Any) -> str:
        return f"{field_name(body, self.path)} {self.problem}"


class Verdict(NamedTuple):
    faults: list[Fault]
    is_whole: bool
    """False for an unknown kind, a rule of its CRD that we cannot run, or too many steps."""


def field_name(body: Any, path: KeyPath) -> str:
    """Items go by their names, so that a message stays the same when a patch moves them."""
    steps, node = [], body
    for step in path:
        node = node_at(node, (step,))
        name = text_at(node, "name") if isinstance(step, int) else ""
        steps.append(f"[name={shown_key(name)}]" if name else spelled_step(shown_key(str(step))))
    return ".".join(steps) or "the object"


def is_filled_later(node: Any) -> bool:
    return isinstance(node, str) and _FILLED_LATER.search(node) is not None


def rests_on_later_text(fault: Fault, body: Any) -> bool:
    """Say whether the fault may go away once variables and the like are filled in."""
    if fault.problem == UNKNOWN_FIELD:  # whatever its value
        return any(map(is_filled_later, fault.path))
    below_others = (entry for path in fault.others for entry in walk(node_at(body, path), path))
    return any(_leads_to_later_text(body, path) for path in (fault.path, *fault.others)) or any(
        is_filled_later(node) or is_filled_later(path[-1]) for path, node in below_others
    )


def _leads_to_later_text(node: Any, path: KeyPath) -> bool:
    for step in path:
        # A key that is filled in later may become the one that is missing.
        keys = node if type(node) is dict and step not in node else ()
        node = node_at(node, (step,))
        if any(map(is_filled_later, (step, node, *keys))):
            return True
    return False
