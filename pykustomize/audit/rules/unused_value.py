"""`unused-value`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pykustomize.audit.builds import Run
from pykustomize.audit.rule import Rule
from pykustomize.records import dotted
from pykustomize.reports import Finding

if TYPE_CHECKING:
    from pykustomize.audit.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease


class UnusedValue(Rule):
    name = "unused-value"
    summary = "A value is set that the chart cannot read"

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        from pykustomize.audit.values.dead_keys import DeadKeys

        keys = DeadKeys(release, draws)
        dead = keys.find()
        for layer, path in dead:
            message = f"the chart {release.chart.name} never reads {dotted(path)}"
            if nearest := keys.nearest(path):
                message += f"; the nearest key is {nearest}"
            advice = "correct the key, or remove it"
            self.report(release.subject, layer.place_of(path), message, advice)
        for layer in release.user_layers:
            gone = {path for owner, path in dead if owner is layer}
            for path in layer.entries:
                if path in gone or path[:-1] in gone:
                    gone.add(path)
                else:
                    self.used_settings.append(layer.place_of(path))

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterable[Finding]:
        """Releases may share a values file. It is at fault once, and only if none reads the key."""
        unused = reversed(list(run.used_nowhere(findings)))
        return reversed({(each.file, each.line, each.field): each for each in unused}.values())
