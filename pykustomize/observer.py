"""The hooks through which `check`, `explain` and `diff` watch a build."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering, Trace
    from pykustomize.kube.resource import Resource
    from pykustomize.template import Chance


class Observer:
    """Watches nothing, as in a plain build. A subclass overrides the hooks that it needs."""

    wants_every_mistake = False
    """Whether to look also for the mistakes that `check` reports and `build` does not."""

    def chance_for(self, spec: ReleaseSpec) -> Chance | None:
        """Return what answers for a release's random functions and clock, if not the real ones."""
        return None

    def trace_for(self, spec: ReleaseSpec) -> Trace | None:
        """Return a dict to be filled with the source of each line that a release prints."""
        return None

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        """See a release before its resources join the build. Its layers can still be read."""


UNOBSERVED = Observer()
