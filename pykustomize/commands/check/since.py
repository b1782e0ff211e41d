"""`check --base`: the findings that the merge base does not have."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pykustomize.base.reports import Omission
from pykustomize.base.wording import counted, few_of
from pykustomize.commands.check.examining import Choice, NamedTarget
from pykustomize.commands.check.rules.unlisted_file import UNLISTED_FILE
from pykustomize.commands.check.settling import candidates_in, survey_of
from pykustomize.commands.check.survey import Candidate, Examination, Survey, one_for_each_cause
from pykustomize.commands.diff.reach import Reach
from pykustomize.commands.diff.sides import RootPair, Side, Sides, sides_of
from pykustomize.commands.judging import kind_of, united
from pykustomize.commands.running import Run
from pykustomize.errors import BuildError, InputError
from pykustomize.history.matching import paired
from pykustomize.kustomize.batch.roots import Root
from pykustomize.options import option_name
from pykustomize.sources.files.paths import absolute_path, display_path
from pykustomize.sources.files.view import Files

# What an edit elsewhere changes: a file's line, an index in a list, and a generated name's hash.
_INCIDENTAL = r"\S+\.\w+:\d+|(?<=\.)\d+\b(?=\.|$|\s)|-[245-9bcdfghkmt]{10}\b"


class _Comparison(NamedTuple):
    fresh: list[Candidate]
    old_count: int
    needs_other_roots: bool
    unchecked_kinds: set[str]
    """Those of the changed objects for which these roots have no CRD."""
    run: Run
    """It has the warnings and the failures of the new side."""


def new_candidates(run: Run, choice: Choice) -> list[Candidate]:
    """Examine the roots that the change reaches, and the others only if they have a say."""
    asked = run.keywords
    if not all(isinstance(each, str) for each in asked["targets"]):
        raise InputError(f"{option_name('base')} takes folders, and no mappings")
    run.expect_many_roots(asked["recursive"] or len(asked["targets"]) > 1)
    run.builds_every_root = False
    run.session.parses.serves_many_builds = True
    sides = sides_of(run.session, asked["targets"], asked["base"], None, asked["recursive"])
    reached = run.not_excluded(sides.roots)
    if not asked["recursive"]:  # A search finds the old folder by itself.
        reached = [pair._replace(old=pair.old or _moved_from(pair.root, sides)) for pair in reached]
    is_all = not asked["recursive"] and len(reached) >= max(len(asked["targets"]), 1)
    found = _compare(run, sides, reached, choice, is_all)
    names = [pair.name for pair in reached]
    if others := [pair for pair in _roots_with_a_say(run, sides, found) if pair.name not in names]:
        found = _compare(run, sides, reached + others, choice, True)
    run.adopt(found.run, names)
    if not names:
        run.warn(Omission("the change reaches no root, so none is checked"))
    elif not is_all:
        count = counted(len(names), "root")
        run.warn(Omission(f"only what the change reaches is checked, {count}: {few_of(names)}"))
    if found.old_count:
        count = counted(found.old_count, "finding")
        run.warn(Omission(f"left out {count} that the merge base has too"))
    return found.fresh


def _roots_with_a_say(run: Run, sides: Sides, found: _Comparison) -> list[RootPair]:
    if found.needs_other_roots:
        return _every_root(run, sides)
    files = _files_that_may_define(found.unchecked_kinds, run, sides)
    if not files:
        return []
    reach = Reach(run.session, files)
    return [RootPair(root, root) for root in run.aside().roots() if reach.includes(root.target)]


def _files_that_may_define(kinds: set[str], run: Run, sides: Sides) -> set[str]:
    """Search the repository's text for CRDs, which is far quicker than to build every root."""
    if not (kinds and sides.old.commit):
        return set()
    files, found = run.session.new_loader().files, set()
    names = re.compile(rf"\b({'|'.join(map(re.escape, kinds))})\b".encode())
    for path in files.walk(sides.old.commit.top, lambda folder: not folder.endswith(".git")):
        with suppress(BuildError):
            text = files.read_bytes(path) if path.endswith((".yaml", ".yml", ".json")) else b""
            if b"CustomResourceDefinition" in text and names.search(text):
                found.add(path)
    return found


def _every_root(run: Run, sides: Sides) -> list[RootPair]:
    """A root of the merge base may since have become a base, with no change of its own."""
    pairs = {root.name: RootPair(root, root) for root in run.aside().roots()}
    if run.keywords["recursive"]:
        before = run.aside()
        # The search fails if a folder is new.
        with sides.old.opened(run.session) as before.session, suppress(InputError):
            pairs = {root.name: RootPair(root, None) for root in before.roots()} | pairs
    return list(pairs.values())


def _moved_from(root: Root, sides: Sides) -> Root | None:
    """Return the folder that lost the most files of the names that a new root has."""
    top, changed = absolute_path(root.target), _changed(sides)
    ways = [path.removeprefix(top) for path in Files().walk(top)]
    gone = sorted(path for path in changed if not os.path.lexists(path))
    homes = Counter(path.removesuffix(way) for path in gone for way in ways if path.endswith(way))
    return Root(display_path(homes.most_common(1)[0][0])) if homes else None


def _changed(sides: Sides) -> set[str]:
    return sides.old.commit.not_on_disk if sides.old.commit else set()


def _compare(
    run: Run, sides: Sides, pairs: list[RootPair], choice: Choice, is_all: bool
) -> _Comparison:
    """`is_all` says that the run has no roots but these."""
    now, before = run.aside(), run.aside(keep_going=True)
    new = survey_of(now, _targets([pair.new for pair in pairs], sides.new, sides.old), choice)
    candidates = candidates_in(new, choice)
    if is_all:
        # Then the old side matters only for the rules that found something.
        names = {each.finding.rule for each in candidates}
        choice = choice._replace(rules=[rule for rule in choice.rules if rule.name in names])
    if not choice.rules:
        return _Comparison([], 0, False, set(), now)
    old = survey_of(
        before, _targets([pair.old for pair in pairs], sides.old), choice, new.unchanged
    )
    was_read, is_read = old.files_read(), new.files_read()
    if_moved = partial(_key_if_moved, was_read ^ is_read)
    partners = paired(candidates_in(old, choice), candidates, [*_KEYS, if_moved])
    fresh = [each for earlier, each in partners if each and not earlier]
    failed = {name for name, _ in before.failures} - {name for name, _ in now.failures}
    for name in sorted(failed) if fresh else ():
        now.warn(f"{name} fails at {sides.old.name}, so old findings may count as new")
    changed = _changed(sides)
    needs_others = not is_all and (
        any(_may_be_cleared(each, is_read - was_read, changed) for each in fresh)
        or _bears_on_other_roots(old, new, choice, changed)
    )
    kept = [each for earlier, each in partners if each and earlier]
    kinds = set() if is_all else {kind for kind, _ in _unchecked(new) - _unchecked(old)}
    return _Comparison(fresh, len(list(one_for_each_cause(kept))), needs_others, kinds, now)


def _targets(
    roots: list[Root | None], side: Side, earlier: Side | None = None
) -> list[NamedTarget]:
    return [NamedTarget(root.name, root.target, side, earlier) for root in roots if root]


def _may_be_cleared(candidate: Candidate, newly_read: set[str], changed: set[str]) -> bool:
    """Another root may use the setting or the file, or have had the same finding before.

    That takes an unchanged file, since all roots that read a changed one are reached.
    """
    path = absolute_path(candidate.finding.file)
    is_shared = candidate.unless_used or candidate.unless_read or path in newly_read
    return bool(is_shared) and path not in changed


def _bears_on_other_roots(old: Survey, new: Survey, choice: Choice, changed: set[str]) -> bool:
    """Say whether the change can cause a finding that only another root helps to show."""
    before, after = old.examinations, new.examinations
    old_ids, new_ids = (
        {id_ for each in side for id_, _ in each.objects} for side in (before, after)
    )
    return (
        united(each.crds for each in before) != united(each.crds for each in after)
        or any(absolute_path(str(file)) not in changed for file, *_ in _used(before) - _used(after))
        or (new.is_one_cluster and not new_ids <= old_ids)
        or (UNLISTED_FILE in choice.rules and not old.files_read() <= new.files_read())
    )


def _unchecked(survey: Survey) -> set[tuple[str, str]]:
    """Return the kind and the content of each object that was not wholly checked."""
    unsettled = (one for each in survey.examinations for one in each.unsettled)
    return {(kind_of(body)[1], repr(body)) for body, verdict in unsettled if not verdict.is_whole}


def _used(examinations: list[Examination]) -> set[tuple[object, ...]]:
    return set().union(*(each.used_settings for each in examinations))


def _key(*fields: str, is_exact: bool = False) -> Callable[[Candidate], Hashable]:
    def key(candidate: Candidate) -> Hashable:
        texts = [getattr(candidate.finding, name) for name in ("rule", *fields)]
        # After a semicolon comes only a hint, such as the nearest name.
        return tuple(t if is_exact else re.sub(_INCIDENTAL, "", t.partition(";")[0]) for t in texts)

    return key


_KEYS = [
    _key("object", "field", "file", "message", is_exact=True),
    _key("object", "field", "message"),  # It moved, within its file or to another.
    _key("file", "field", "message"),  # Its object was renamed.
]


def _key_if_moved(came_or_went: set[str], candidate: Candidate) -> Hashable:
    """A renamed app has other objects in other files, which keep their names."""
    finding = candidate.finding
    if absolute_path(finding.file) not in came_or_went:
        return id(candidate)
    return _key("field", "message")(candidate), os.path.basename(finding.file)
