"""One run of `diff`."""

from __future__ import annotations

from functools import partial

from pykustomize.commands.diff.comparing import Settings, compare_root
from pykustomize.commands.diff.effects.cases import Case
from pykustomize.commands.diff.effects.moves import pair_moves
from pykustomize.commands.diff.effects.removals import add_removal_effects
from pykustomize.commands.diff.effects.summary import effect_lines
from pykustomize.commands.diff.effects.updates import Server, add_update_effects
from pykustomize.commands.diff.ignoring import Ignored
from pykustomize.commands.diff.layout import unread_lines
from pykustomize.commands.diff.results import Change, Diff, Failure
from pykustomize.commands.diff.sides import sides_of
from pykustomize.commands.diff.unread import unread_files
from pykustomize.commands.diff.versions import changed_images, summed_up
from pykustomize.commands.judging import Judging
from pykustomize.commands.running import Run


def diff(run: Run) -> Diff:
    asked = run.keywords
    ignored = Ignored(asked["ignore_fields"], asked["ignore_labels"])
    settings = Settings(ignored, asked["show_secrets"], asked["format"] == "patch", Judging.of(run))
    run.session.parses.serves_many_builds = True
    run.builds_every_root = asked["base"] is None
    sides = sides_of(
        run.session, asked["targets"], asked["base"], asked["head"], asked["recursive"]
    )
    sides = sides._replace(changed=[each for each in sides.changed if not run.excludes(each[1])])
    work = partial(compare_root, sides.old, sides.new, settings)
    done = {pair.name: each for pair, each in run.on_each(run.not_excluded(sides.roots), work)}
    changes = _settled([case for each in done.values() for case in each.cases], settings)
    files_read = set().union(*(each.files_read for each in done.values()))
    found = Diff(
        changes,
        [Failure(name, error.message, error.file, error.line) for name, error in run.failures],
        summed_up(image for change in changes for image in changed_images(change)),
        summed_up(chart for each in done.values() for chart in each.charts),
        sum(each.ignored for each in done.values()),
        run.remarks.warnings,
        unread=unread_files(run.session, sides, files_read),
        left_out=list(dict.fromkeys(name for each in done.values() for name in each.left_out)),
    )
    if not settings.wants_patch:
        return found
    from pykustomize.commands.diff.patches import LEFT_OUT, as_patches

    if found.unread or any(each.patch.startswith(LEFT_OUT) for each in done.values()):
        run.warn("the patches leave out some changes, which their comments name")
    patch = "".join(f"# {line}\n" for line in effect_lines(changes))
    patch += as_patches({name: each.patch for name, each in done.items()}, unread_lines(found))
    return found._replace(patch=patch, warnings=run.remarks.warnings)


def _settled(cases: list[Case], settings: Settings) -> list[Change]:
    """Add the effects that depend on all roots."""
    if moved := pair_moves(cases, settings.ignored):
        server = Server(settings.judging)
        for case in moved:
            add_update_effects(case, server)
    add_removal_effects(cases)
    return [case.change for case in cases]
