"""`unstable-output`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize.base.places import dotted
from pykustomize.base.wording import few_of
from pykustomize.commands.check.rule import Rule

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease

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


class UnstableOutput(Rule):
    name = "unstable-output"
    summary = "Random text, the clock or `lookup` reaches the output"
    is_hint = True

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        from pykustomize.commands.check.values.chances import changes_by_chance

        for cause, name, sources in changes_by_chance(release, draws):
            fields, first = list(map(dotted, sources)), next(iter(sources.values()))
            what = few_of(fields) or "the whole object"
            effect, advice = _WORDS[cause]
            message = f"{first.file}:{first.line} makes {what} depend on {effect}"
            self.report(name, release.spec.place, message, advice, fields[0])
