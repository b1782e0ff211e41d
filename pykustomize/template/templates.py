"""A set of named templates."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pykustomize.template.signatures import Function


class TemplateSet:
    def __init__(self, functions: Mapping[str, Function]) -> None:
        raise NotImplementedError

    def parse(self, name: str, source: str, file: str | None = None) -> None:
        raise NotImplementedError

    def execute(self, name: str, data: Any) -> str:
        raise NotImplementedError

    def execute_source(self, source: str, data: Any) -> str:
        raise NotImplementedError
