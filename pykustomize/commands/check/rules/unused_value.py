"""`unused-value`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize import yaml
from pykustomize.base.field_paths import spelled
from pykustomize.base.reports import Rule
from pykustomize.commands.check.finder import Finder

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease

UNUSED_VALUE = Rule(
    "unused-value",
    "A value is set that the chart cannot read",
    """
    A key is set that the chart cannot read. Helm passes over it in silence.

    ```yaml
    valuesInline: {replicaCont: 5}  # the chart reads replicaCount
    ```

    Correct the key, or remove it. The finding names the topmost such key, and the nearest one that
    the chart has. Like the next two rules, it looks at entries, values files and overrides, and
    with `--follow` at HelmReleases and Applications.

    The rule follows every branch of the templates, and then renders again without the key, so it
    never reports one that changes the output. These are no findings:

    - A key under a feature that is off, or inside a mapping that is printed whole, such as
      `resources`. So a chart that prints all of its values, as istiod does, gets no findings.
    - A key that is read by a subchart, a `condition`, `tags` or `import-values`, or through `tpl`.
    - A key that holds a YAML anchor, or that an alias also puts where it is read.
    - A key of the chart's own values.yaml, unless you changed it and no template names it.
    - A key in a shared values file, if any release in the run reads it.
    """,
    spares_used_settings=True,
)


class UnusedValue(Finder):
    rules = (UNUSED_VALUE,)

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        from pykustomize.commands.check.values.dead_keys import DeadKeys

        keys = DeadKeys(release, draws)
        dead = keys.find()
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
