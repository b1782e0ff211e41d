"""What chance gave to one release, so that a rule can render it again and compare."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pykustomize.history.chance import Draws

if TYPE_CHECKING:
    from pykustomize.go.template.chance import Arguments, Chance, Draw
    from pykustomize.helm import ReleaseSpec


class ReleaseDraws(Draws):
    def __init__(self) -> None:
        super().__init__()
        self.functions: set[str] = set()
        """Those that the templates called, such as `now`, `lookup` and `randAlpha`."""

    def chance_for(self, spec: ReleaseSpec) -> Chance:
        remember = super().chance_for(spec)

        def answer(template: str, function: str, arguments: Arguments, draw: Draw, by: str) -> Any:
            self.functions.add(function)
            return remember(template, function, arguments, draw, by)

        return answer
