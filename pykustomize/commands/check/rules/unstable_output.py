"""`unstable-output`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize.base.field_paths import spelled
from pykustomize.base.reports import Rule
from pykustomize.base.wording import few_of
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.kube.resource import Resource

if TYPE_CHECKING:
    from pykustomize.commands.check.values.chances import ChanceEffect
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm import Chart, ReleaseSpec, Rendering
    from pykustomize.helm.finished import FinishedRelease

UNSTABLE_OUTPUT = Rule(
    "unstable-output",
    "Random text, the clock or `lookup` reaches the output",
    """
    Random text or the clock reaches the output, so every sync changes it. Or `lookup` does, which
    finds nothing in a build, so the chart cannot keep what the cluster has.

    ```yaml
    password: {{ .Values.password | default (randAlphaNum 12) }}
    ```

    Set the value, or give the chart the name of a Secret that exists. The finding names the object,
    its fields and the template's line. The rule renders again with other answers and compares, so a
    call whose result is not printed is no finding. It misses a `lookup` whose answer the chart
    parses, such as a certificate.
    """,
    is_hint=True,
)


_WORDS = {
    "random": (
        "random text, so each build changes it",
        "set the value that the template makes up, or name a Secret that exists",
    ),
    "now": (
        "the clock, so each build changes it",
        "turn that off in the values, or set the field with a patch",
    ),
    "lookup": (
        "`lookup`, which finds nothing in a build, unlike in `helm install`",
        "set in the values what the template would take from the cluster",
    ),
}


class UnstableOutput(Finder):
    rules = (UNSTABLE_OUTPUT,)

    def __init__(self) -> None:
        super().__init__()
        self._printed: dict[str, Resource] = {}
        self._effects: list[tuple[Resource, ChanceEffect]] = []

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        self._printed = {f"{each.id.kind} {each.id.name}": each for each in resources}

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        from pykustomize.commands.check.values.chances import changes_by_chance

        for effect in changes_by_chance(release, draws):
            if effect.cause == "lookup" and release.spec.can_look_up:
                continue
            if resource := self._printed.get(effect.name):
                self._effects.append((resource, effect))
            else:  # It is there only by chance.
                self.report(effect.name, release.spec.place, *_words(effect), ())

    def finished(self, build: FinishedBuild) -> None:
        """A patch may have set the field, or deleted the object."""
        for resource, effect in self._effects:
            fields = effect.fields.items() if resource in build else ()
            if left := {at: line for at, line in fields if build.is_from_template(resource, at)}:
                self.report_field(resource, next(iter(left)), *_words(effect._replace(fields=left)))


def _words(effect: ChanceEffect) -> tuple[str, str]:
    what = few_of([spelled(path) for path in effect.fields]) or "the whole object"
    first, (cause, advice) = next(iter(effect.fields.values())), _WORDS[effect.cause]
    return f"{first.file}:{first.line} makes {what} depend on {cause}", advice
