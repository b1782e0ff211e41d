"""`missing-crd`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize.audit.builds import FinishedBuild
from pykustomize.audit.rule import Rule
from pykustomize.kube.resource import Resource
from pykustomize.kube.scopes import GroupKind, scopes_in_crds
from pykustomize.records import Place
from pykustomize.reports import few_of

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering


class MissingCrd(Rule):
    name = "missing-crd"
    summary = "A chart's CRDs are left out of the build"
    is_hint = True

    def __init__(self) -> None:
        super().__init__()
        self._left_out: list[tuple[str, Place, list[GroupKind]]] = []

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        if not spec.options.include_crds:
            kinds = scopes_in_crds(d.value for file in rendering.crd_files for d in file.documents)
            self._left_out.append((rendering.release_name, spec.place, list(kinds)))

    def finished(self, build: FinishedBuild) -> None:
        defined = scopes_in_crds(resource.body for resource in build.resources)
        used = {(resource.id.group, resource.id.kind) for resource in build.resources}
        for release, place, kinds in self._left_out:
            if missing := [kind for kind in kinds if kind not in defined]:
                needed = [kind for kind in missing if kind in used]
                names = few_of([name for _, name in needed or missing])
                message = f"the chart's crds folder defines {names}, but is left out"
                message += ", and the build has such objects" if needed else ""
                advice = "add `includeCRDs: true`, unless the CRDs are installed apart"
                self.report(f"release {release}", place.child("includeCRDs"), message, advice)
