"""What chance gave to one release, so that a rule can render it again and compare."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pykustomize.errors import BuildError
from pykustomize.history.chance import Draws

if TYPE_CHECKING:
    from pykustomize.go.template.chance import Chance, Draw, DrawArguments
    from pykustomize.helm import ReleaseSpec, Rendering
    from pykustomize.helm.finished import FinishedRelease


class ReleaseDraws(Draws):
    def __init__(self) -> None:
        super().__init__()
        self.functions: set[str] = set()
        """Those that the templates called, such as `now`, `lookup` and `randAlpha`."""

    def chance_for(self, spec: ReleaseSpec) -> Chance:
        remember = super().chance_for(spec)

        def answer(
            template: str, function: str, arguments: DrawArguments, draw: Draw, by: str
        ) -> Any:
            self.functions.add(function)
            return remember(template, function, arguments, draw, by)

        return answer

    def is_alike(self, release: FinishedRelease, values: dict[str, Any]) -> bool:
        """Say whether the release would print the same with these in place of its user's values."""

        def render(draws: Draws) -> Rendering:
            return release.render_again(values, draws.chance_for(release.spec))

        try:
            return _texts(self.repeat_in(render)) == _texts(release.rendering)
        except BuildError:
            return False


def _texts(rendering: Rendering) -> list[str]:
    return [manifest.text for manifest in rendering.manifests]
