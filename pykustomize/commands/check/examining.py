"""Runs the rules: on each build as it happens, and then across the builds."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import closing

from pykustomize.base.reports import Finding
from pykustomize.commands import building
from pykustomize.commands.check.builds import Examination, Run
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.rule import Rule
from pykustomize.commands.check.unlisted import files_read
from pykustomize.commands.check.watcher import Watcher
from pykustomize.errors import BuildError
from pykustomize.kube.scopes import scopes_in_crds
from pykustomize.kustomize.roots import folders_reached, listing_of
from pykustomize.kustomize.run import Built, Target
from pykustomize.kustomize.session import Session
from pykustomize.options import checked_options
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.loader import Loader, git_location


def examine(
    rules: Sequence[type[Rule]], session: Session, target: Target, name: str
) -> Examination:
    root = _local_folder(session, target)
    if root is not None and listing_of(root).is_component:
        rules = [rule for rule in rules if not rule.needs_whole_build]
    watcher = Watcher(rules)
    built = building.build(session, target, watcher)
    building.write_if_asked(built, session.options)
    # Taken first, as the search for unlisted files reads them.
    read = files_read(list(watcher.build.folders.values()))
    report, names = watcher.finish(built), {rule.name for rule in rules}
    return Examination(
        name,
        {each.as_finding(): each.unless_read for each in report.mistakes if each.rule in names},
        {(place.file, place.line, place.field) for place in report.used_settings},
        [(r.id, watcher.build.place_of(r, ())) for r in built.resources],
        scopes_in_crds(resource.body for resource in built.resources),
        root.root if root else "",
        _bases(root.root if root else "", watcher.build, read),
        read,
        _remarks(built, session),
        _components(watcher.build) if built.failures else set(),
    )


def _remarks(built: Built, session: Session) -> building.Remarks:
    """Warnings are shown only with `follow`, where they say which values were not at hand."""
    remarks, findings = building.Remarks.of(built), built.report.mistakes
    if not session.options["follow"]:
        return remarks._replace(warnings=[])
    said = {mistake.as_warning() for mistake in findings}
    return remarks._replace(warnings=[each for each in remarks.warnings if each not in said])


def _bases(root: str, build: FinishedBuild, files: set[str]) -> set[str]:
    children = {os.path.dirname(path) for path in files if root and is_within(path, root)}
    return children.union(build.folders) - {root}


def _components(build: FinishedBuild) -> set[str]:
    return {path for path, each in build.folders.items() if listing_of(each.loader).is_component}


def folders_listed(targets: Iterable[str]) -> frozenset[str]:
    """Return the folders on disk that these targets would enter, without building them."""
    with closing(Session.start(checked_options({}))) as session:
        roots = filter(None, (_local_folder(session, target) for target in targets))
        return frozenset().union(*map(folders_reached, roots))


def _local_folder(session: Session, target: Target) -> Loader | None:
    try:
        if isinstance(target, str) and git_location(target) is None:
            return session.new_loader(target)
    except BuildError:
        pass  # The build says what is wrong with it.
    return None


def conclude(rules: Sequence[type[Rule]], run: Run) -> list[Finding]:
    """Return the findings of a run, each once, by file and line."""
    read = run.paths_of_failures.union(*(each.files_read for each in run.examinations))
    pairs = (pair for each in run.examinations for pair in each.findings.items())
    seen = dict.fromkeys(finding for finding, unless_read in pairs if unless_read not in read)
    findings = (
        finding
        for rule in rules
        for finding in rule.across([each for each in seen if each.rule == rule.name], run)
    )
    return sorted(findings, key=lambda finding: (finding.file, finding.line or 0))
