"""Finds objects that name each other, but do not fit."""

from __future__ import annotations

from typing import NamedTuple

from pykustomize.base.trees import KeyPath
from pykustomize.kube.resource import Resource


class BrokenEnd(NamedTuple):
    resource: Resource
    path: KeyPath
    message: str
    advice: str
