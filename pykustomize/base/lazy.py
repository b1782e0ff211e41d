"""Work that is put off until first use, and that a fork in the middle of it must not block."""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """`functools.cached_property` without the lock that it has in Python 3.11.

    A child that is forked while another thread holds that lock would wait for it for ever.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]  # for help() and the like
        value: _Value = vars(instance).setdefault(self._name, self._compute(instance))
        return value


def import_module(name: str) -> ModuleType:
    """As in `importlib`, which would itself take a fortieth of a small build to import."""
    __import__(name)
    return sys.modules[name]


@cache
def allow_imports_after_fork() -> None:
    """A build imports most modules when it first needs them, so a fork can cut an import short."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_forget_unfinished_imports)


def _forget_unfinished_imports() -> None:
    """Let a child import anew what other threads were importing. It lacks those threads.

    Python has a lock for each such module, which it neither resets nor offers a way to reset.
    """
    locks = getattr(sys.modules.get("_frozen_importlib"), "_module_locks", {})
    for name, reference in list(locks.items()):
        if getattr(reference(), "owner", None) != get_ident():
            locks.pop(name, None)
            spec = getattr(sys.modules.get(name), "__spec__", None)
            if getattr(spec, "_initializing", False):
                del sys.modules[name]
