"""Template sets with Go's other `missingkey` options: the default, and `error`."""

from typing import Any

from pykustomize.go.template.actions import Evaluator, Variables
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.expressions import Compiler, Head, member
from pykustomize.go.template.templates import TemplateSet


class _LenientCompiler(Compiler):
    """Helm takes a missing key for nil, which has no fields. Go's default ends the lookup there."""

    __slots__ = ()

    @staticmethod
    def _on_missing(name: str) -> None:
        pass

    @classmethod
    def _follow(cls, head: Head, fields: list[str], nil_element: Any) -> Evaluator:
        start = Compiler._follow(head, [], None)

        def evaluate(dot: Any, variables: Variables) -> Any:
            value = start(dot, variables)
            if value is None:
                return cls._on_missing(fields[0]) if fields else None
            for name in fields:
                if isinstance(value, dict) and name not in value:
                    return cls._on_missing(name)
                value = member(value, name)
            return nil_element if value is None else value

        return evaluate


class _StrictCompiler(_LenientCompiler):
    __slots__ = ()

    @staticmethod
    def _on_missing(name: str) -> None:
        raise EvaluationError("nothing gives .%s, and missingkey=error is set", name)


class LenientSet(TemplateSet):
    _compiler_type = _LenientCompiler


class StrictSet(TemplateSet):
    _compiler_type = _StrictCompiler
