"""Builds one root, and runs the rules on it."""

from __future__ import annotations

import os
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.reports import Mistake, Rule
from pykustomize.commands import building
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.lines import Lines
from pykustomize.commands.check.patched_later import later_patches
from pykustomize.commands.check.rules import finders_of
from pykustomize.commands.check.survey import Examination
from pykustomize.commands.check.unlisted import files_read
from pykustomize.commands.check.watcher import Watcher
from pykustomize.commands.judging import Judging, as_texts
from pykustomize.errors import BuildError
from pykustomize.history.secrets.policy import Secrets
from pykustomize.kube.scopes import scopes_in_crds
from pykustomize.kustomize.roots import listing_of
from pykustomize.kustomize.run import Built, Target
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.loader import Loader, git_location

if TYPE_CHECKING:
    from pykustomize.commands.diff.sides import Side


class NamedTarget(NamedTuple):
    name: str
    target: Target
    side: Side | None = None
    """The commit that its files are taken from, with `base`."""
    earlier: Side | None = None
    """The commit that it is compared with."""


class Choice(NamedTuple):
    """The rules to run. Their mistakes that are only hints count `with_hints`."""

    rules: list[Rule]
    with_hints: bool

    def includes(self, mistake: Mistake) -> bool:
        return mistake.rule in self.rules and (self.with_hints or not mistake.is_hint)


def examine(
    choice: Choice, judging: Judging, session: Session, checked: NamedTarget
) -> tuple[Examination, building.Remarks]:
    with checked.side.opened(session) if checked.side else nullcontext(session) as opened:
        recording, reads = opened.recording() if checked.earlier else (opened, None)
        examination, remarks = _examine(choice, judging, recording, checked)
    if checked.earlier and reads:
        with checked.earlier.opened(session) as earlier:
            examination = examination._replace(is_unchanged=reads.hold_in(earlier.tree))
    return examination, remarks


def _examine(
    choice: Choice, judging: Judging, session: Session, checked: NamedTarget
) -> tuple[Examination, building.Remarks]:
    root = local_folder(session, checked.target)
    if root is not None and listing_of(root).is_component:
        choice = choice._replace(
            rules=[each for each in choice.rules if not each.needs_whole_build]
        )
    finders = [finder() for finder in finders_of(choice.rules)]
    watcher = Watcher(finders)
    if not session.options["follow"]:
        # The build has no use for them. Their CRDs are in `judging`.
        session = session._replace(options=session.options | {"supply": ()})
    built = building.build(session, checked.target, watcher)
    building.write_if_asked(built, checked.target, session.options)
    build = FinishedBuild(built, watcher, watcher.folders, judging, session, root)
    # Taken first, as the search for unlisted files reads them.
    read = files_read(list(build.folders.values()))
    for finder in finders:
        finder.finished(build)
    lines, folder = Lines(build, session.new_loader().files), root.root if root else ""
    mistakes = built.report.mistakes + watcher.mistakes
    for finder in finders:
        mistakes = [finder.revised(each, build) for each in mistakes]
    used = built.report.used_settings + [each for f in finders for each in f.used_settings]
    crds = {kind: crd for finder in finders for kind, crd in finder.crds.items()}
    secrets = Secrets((built, watcher))
    candidates = filter(None, map(lines.candidate, filter(choice.includes, mistakes)))
    examination = Examination(
        name=checked.name,
        candidates=[each._replace(finding=secrets.in_finding(each.finding)) for each in candidates],
        used_settings={lines.as_written(place).key for place in used},
        objects=[(resource.id, build.home_of(resource)) for resource in built.resources],
        scopes=scopes_in_crds(resource.body for resource in built.resources),
        folder=folder,
        bases=_bases(folder, build, read),
        files_read=read,
        folders_in_doubt=_components(build) if built.failures else set(),
        crds=as_texts(crds if judging.has_many_roots else {}),
        unsettled=[each for finder in finders for each in finder.unsettled],
        unread_charts={name for finder in finders for name in finder.unread_charts},
        later_patches=set(() if session.options["follow"] else later_patches(built.resources)),
    )
    return examination, _remarks(built, session)


def local_folder(session: Session, target: Target) -> Loader | None:
    try:
        if isinstance(target, str) and git_location(target) is None:
            return session.new_loader(target)
    except BuildError:
        pass  # The build says what is wrong with it.
    return None


def _remarks(built: Built, session: Session) -> building.Remarks:
    """The command shows warnings only with `follow`, where they say what was not at hand."""
    remarks, findings = building.Remarks.of(built), built.report.mistakes
    if not (session.options["follow"] or session.options["on_warning"]):
        return remarks._replace(warnings=[])
    said = {mistake.as_warning() for mistake in findings}
    return remarks._replace(warnings=[each for each in remarks.warnings if each not in said])


def _bases(root: str, build: FinishedBuild, files: set[str]) -> set[str]:
    children = {os.path.dirname(path) for path in files if root and is_within(path, root)}
    return children.union(build.folders) - {root}


def _components(build: FinishedBuild) -> set[str]:
    return {path for path, each in build.folders.items() if each.kustomization.is_component}
