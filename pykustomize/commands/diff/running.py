"""One run of `diff`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pykustomize.commands.diff.comparing import Settings, compare_root
from pykustomize.commands.diff.results import Diff, Failure
from pykustomize.commands.diff.sides import Sides, two_commits, two_folders
from pykustomize.commands.diff.versions import changed_images
from pykustomize.commands.running import Run
from pykustomize.errors import InputError
from pykustomize.kustomize.session import Session
from pykustomize.options import option_name


class Request(NamedTuple):
    folders: Sequence[str]
    base: str | None
    head: str | None
    recursive: bool
    settings: Settings


def diff(run: Run, request: Request) -> Diff:
    run.session.parses.serves_many_builds = True
    run.builds_every_root = request.base is None
    old, new, pairs = _sides(run.session, request)
    work = partial(compare_root, old, new, request.settings)
    done = {pair.name: each for pair, each in run.on_each(pairs, work)}
    changes = [change for each in done.values() for change in each.changes]
    patch = None
    if request.settings.wants_patch:
        from pykustomize.commands.diff.patches import LEFT_OUT, as_patches

        if any(each.patch.startswith(LEFT_OUT) for each in done.values()):
            run.warn("the patches leave out some changes, which their comments name")
        patch = as_patches({name: each.patch for name, each in done.items()})
    return Diff(
        changes,
        [Failure(name, error.message, error.file, error.line) for name, error in run.failures],
        list(dict.fromkeys(image for change in changes for image in changed_images(change))),
        list(dict.fromkeys(chart for each in done.values() for chart in each.charts)),
        sum(each.ignored for each in done.values()),
        run.remarks.warnings,
        patch,
    )


def _sides(session: Session, request: Request) -> Sides:
    folders, base, head, recursive, _ = request
    if base is not None:
        return two_commits(session, folders or [os.curdir], base, head, recursive)
    if head is not None:
        raise InputError(f"{option_name('head')} needs {option_name('base')}")
    if len(folders) != 2:
        raise InputError(f"give two folders to compare, or {option_name('base')} with a git ref")
    return two_folders(session, folders[0], folders[1], recursive)
