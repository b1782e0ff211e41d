"""One run of `diff`, for the command and the library alike."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from pykustomize.base.parses import ParseCache
from pykustomize.commands.building import Remarks
from pykustomize.commands.diff.comparing import RootDiff, Settings, compare_root
from pykustomize.commands.diff.results import Diff, Failure
from pykustomize.commands.diff.sides import Sides, two_commits, two_folders
from pykustomize.commands.diff.versions import changed_images
from pykustomize.errors import BuildError, InputError
from pykustomize.kustomize.batch.workers import work_on_each
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, option_name

_Results = Iterable[RootDiff | BuildError]


class Request(NamedTuple):
    folders: Sequence[str]
    base: str | None
    head: str | None
    recursive: bool
    settings: Settings


class Run(NamedTuple):
    diff: Diff
    remarks: Remarks
    errors: list[tuple[str, BuildError]]
    """The failures of the diff, each after the name of its root."""


def run_diff(
    request: Request,
    options: BuildOptions,
    jobs: int = 1,
    show_progress: Callable[[_Results, int], _Results] = lambda results, total: results,
) -> Run:
    done: dict[str, RootDiff] = {}
    errors: list[tuple[str, BuildError]] = []
    with closing(Session.start(options, ParseCache(serves_many_builds=True))) as session:
        old, new, pairs = _sides(session, request)
        work = partial(compare_root, old, new, request.settings)
        results = show_progress(work_on_each(session, pairs, work, jobs), len(pairs))
        for pair, result in zip(pairs, results, strict=True):
            name = pair.root.name
            if isinstance(result, BuildError):
                errors.append((name, result))
            else:
                done[name] = result
                errors += ((name, error) for error in result.remarks.failures)
    # A root that was not built may be the one that uses a `--source`.
    used = options if request.base is None else options | {"source": None}
    remarks = Remarks.of_run((each.remarks for each in done.values()), used)
    changes = [change for each in done.values() for change in each.changes]
    diff = Diff(
        changes,
        [Failure(name, error.message, error.file, error.line) for name, error in errors],
        list(dict.fromkeys(image for change in changes for image in changed_images(change))),
        list(dict.fromkeys(chart for each in done.values() for chart in each.charts)),
        sum(each.ignored for each in done.values()),
        remarks.warnings,
    )
    if request.settings.wants_patch:
        from pykustomize.commands.diff.patches import LEFT_OUT, as_patches

        if any(each.patch.startswith(LEFT_OUT) for each in done.values()):
            diff.warnings.append("the patches leave out some changes, which their comments name")
        diff = diff._replace(patch=as_patches({name: each.patch for name, each in done.items()}))
    return Run(diff, remarks, errors)


def _sides(session: Session, request: Request) -> Sides:
    folders, base, head, recursive, _ = request
    if base is not None:
        return two_commits(session, folders or [os.curdir], base, head, recursive)
    if head is not None:
        raise InputError(f"{option_name('head')} needs {option_name('base')}")
    if len(folders) != 2:
        raise InputError(f"give two folders to compare, or {option_name('base')} with a git ref")
    return two_folders(session, folders[0], folders[1], recursive)
