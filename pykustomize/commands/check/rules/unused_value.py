"""`unused-value`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.field_paths import spelled
from pykustomize.commands.check.finder import Finder
from pykustomize.kustomize.rules import UNUSED_VALUE

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease


class UnusedValue(Finder):
    rules = (UNUSED_VALUE,)

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        from pykustomize.commands.check.values.dead_keys import DeadKeys

        keys = DeadKeys(release, draws)
        dead = keys.find()
        if release.user_values and not keys.can_tell:
            self.unread_charts.add(release.chart.name)
        for layer, path in dead:
            # After a typo such as `password:secret`, the key holds a value too.
            shown = (*path[:-1], yaml.shown_key(str(path[-1])))
            message = f"the chart {release.chart.name} never reads {spelled(shown)}"
            message += yaml.typo_hint(path[-1])
            if nearest := keys.nearest(path):
                message += f"; the nearest key is {nearest}"
            advice = "correct the key, or remove it"
            self.report(release.subject, layer.place_of(path), message, advice, shown)
        for layer in release.user_layers:
            gone = {path for owner, path in dead if owner is layer}
            for path in layer.entries:
                if path in gone or path[:-1] in gone:
                    gone.add(path)
                else:
                    self.used_settings.append(layer.place_of(path))
