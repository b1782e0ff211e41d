"""`unused-value`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.places import dotted
from pykustomize.base.reports import Finding
from pykustomize.commands.check.builds import Run
from pykustomize.commands.check.rule import Rule

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease


class UnusedValue(Rule):
    name = "unused-value"
    summary = "A value is set that the chart cannot read"

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        from pykustomize.commands.check.values.dead_keys import DeadKeys

        keys = DeadKeys(release, draws)
        dead = keys.find()
        for layer, path in dead:
            # After a typo such as `password:secret`, the key holds a value too.
            shown = (*path[:-1], yaml.shown_key(str(path[-1])))
            message = f"the chart {release.chart.name} never reads {dotted(shown)}"
            message += yaml.typo_hint(path[-1])
            if nearest := keys.nearest(path):
                message += f"; the nearest key is {nearest}"
            advice, field = "correct the key, or remove it", layer.place_of(shown).field
            self.report(release.subject, layer.place_of(path), message, advice, field)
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
