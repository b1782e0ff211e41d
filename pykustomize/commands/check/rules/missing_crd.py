"""`missing-crd`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.places import Place
from pykustomize.base.reports import Rule
from pykustomize.base.wording import few_of
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.kube.resource import Resource
from pykustomize.kube.scopes import GroupKind, scopes_in_crds

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering

MISSING_CRD = Rule(
    "missing-crd",
    "A CRD is at hand, but left out of the build",
    """
    A chart has a `crds` folder, which is left out, and the build does not get those CRDs another
    way. Or the build has a custom resource whose CRD is in a template that is turned off, or in a
    file that nothing lists.

    ```yaml
    helmCharts:
    - {name: operator}
    ```

    Add `includeCRDs: true`, turn the template on or list the file, unless the CRDs are installed
    apart.
    """,
    is_hint=True,
)


_GROUP_AND_KIND = re.compile(rb"^  group: (\S+)\s+names:\s(?:    .*\n)*?    kind: (\w+)", re.M)


class _Offer(NamedTuple):
    """CRDs that are at hand. `is_wanted` if they count as missing even with no object of theirs."""

    kinds: list[GroupKind]
    subject: str
    place: Place
    where: str
    advice: str
    is_wanted: bool = False


class MissingCrd(Finder):
    rules = (MISSING_CRD,)

    def __init__(self) -> None:
        super().__init__()
        self._offers: list[_Offer] = []

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        release, advice = f"release {rendering.release_name}", "turn it on in the values"
        for template, kinds in _templated_crds(chart):
            self._offers.append(_Offer(kinds, release, spec.place, template, advice))
        if not spec.options.include_crds:
            bodies = (each.value for file in rendering.crd_files for each in file.documents)
            place, advice = spec.place.child("includeCRDs"), "add `includeCRDs: true`"
            kinds = list(scopes_in_crds(bodies))
            self._offers.append(
                _Offer(kinds, release, place, "the chart's crds folder", advice, True)
            )

    def finished(self, build: FinishedBuild) -> None:
        defined = scopes_in_crds(resource.body for resource in build.resources)
        used = {(resource.id.group, resource.id.kind) for resource in build.resources}
        for offer in (*self._offers, *_unlisted_crds(build)):
            missing = [kind for kind in offer.kinds if kind not in defined]
            needed = [kind for kind in missing if kind in used]
            if needed or (missing and offer.is_wanted):
                names = few_of([name for _, name in needed or missing])
                message = f"{offer.where} defines {names}, but is left out"
                message += ", and the build has such objects" if needed else ""
                advice = f"{offer.advice}, unless the CRDs are installed apart"
                self.report(offer.subject, offer.place, message, advice)


def _templated_crds(chart: Chart) -> Iterator[tuple[str, list[GroupKind]]]:
    for name, text in chart.templates.items():
        if b"kind: CustomResourceDefinition" in text:
            found = _GROUP_AND_KIND.findall(text)
            kinds = [(group.decode(errors="replace"), kind.decode()) for group, kind in found]
            yield f"{chart.label}/{name}", kinds
    for subchart in chart.subcharts:
        yield from _templated_crds(subchart)


def _unlisted_crds(build: FinishedBuild) -> Iterator[_Offer]:
    for folder, entry, _, objects in build.unlisted_files:
        kinds = list(scopes_in_crds(each.body for each in objects))
        place = folder.place.child("resources")
        yield _Offer(kinds, "unlisted CRDs", place, entry, "add it to `resources`")
