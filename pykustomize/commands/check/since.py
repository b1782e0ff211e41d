"""`check --base`: the findings that the merge base does not have."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from pykustomize.commands.check.examining import Choice, NamedTarget
from pykustomize.commands.check.rules.unlisted_file import UNLISTED_FILE
from pykustomize.commands.check.settling import candidates_in, survey_of
from pykustomize.commands.check.survey import Candidate, Examination, Survey
from pykustomize.commands.diff.sides import RootPair, Side, Sides, sides_of
from pykustomize.commands.judging import united
from pykustomize.commands.running import Run
from pykustomize.errors import InputError
from pykustomize.history.matching import paired
from pykustomize.kustomize.batch.roots import Root
from pykustomize.options import option_name

# What an edit elsewhere changes: a file's line, an index in a list, and a generated name's hash.
_INCIDENTAL = r"\S+\.\w+:\d+|(?<=\.)\d+\b(?=\.|$|\s)|-[245-9bcdfghkmt]{10}\b"


class _Comparison(NamedTuple):
    fresh: list[Candidate]
    needs_other_roots: bool
    run: Run
    """It has the warnings and the failures of the new side."""


def new_candidates(run: Run, choice: Choice) -> list[Candidate]:
    """Examine the roots that the change reaches, and the others only if they have a say."""
    asked = run.keywords
    if not all(isinstance(each, str) for each in asked["targets"]):
        raise InputError(f"{option_name('base')} takes folders, and no mappings")
    run.expect_many_roots(asked["recursive"] or len(asked["targets"]) > 1)
    run.builds_every_root = False
    sides = sides_of(run.session, asked["targets"], asked["base"], None, asked["recursive"])
    reached = run.not_excluded(sides.roots)
    found = _compare(run, sides, reached, choice)
    names = {pair.name for pair in reached}
    if found.needs_other_roots:
        others = [RootPair(root, root) for root in run.aside().roots() if root.name not in names]
        found = _compare(run, sides, reached + others, choice) if others else found
    run.adopt(found.run, names)
    return found.fresh


def _compare(run: Run, sides: Sides, pairs: list[RootPair], choice: Choice) -> _Comparison:
    now, before = run.aside(), run.aside(keep_going=True)
    new = survey_of(now, _targets([pair.new for pair in pairs], sides.new), choice)
    candidates = candidates_in(new, choice)
    if not run.has_many_roots:
        # Then the old side matters only for the rules that found something.
        names = {each.finding.rule for each in candidates}
        choice = choice._replace(rules=[rule for rule in choice.rules if rule.name in names])
    if not choice.rules:
        return _Comparison([], False, now)
    old = survey_of(before, _targets([pair.old for pair in pairs], sides.old), choice)
    partners = paired(candidates_in(old, choice), candidates, _KEYS)
    fresh = [each for earlier, each in partners if each and not earlier]
    failed = {name for name, _ in before.failures} - {name for name, _ in now.failures}
    for name in sorted(failed) if fresh else ():
        now.warn(f"{name} fails at {sides.old.name}, so old findings may count as new")
    may_be_cleared = any(each.unless_used or each.unless_read for each in fresh)
    return _Comparison(fresh, may_be_cleared or _bears_on_other_roots(old, new, choice), now)


def _targets(roots: list[Root | None], side: Side) -> list[NamedTarget]:
    return [NamedTarget(root.name, root.target, side) for root in roots if root]


def _bears_on_other_roots(old: Survey, new: Survey, choice: Choice) -> bool:
    """Say whether the change can cause a finding that only another root helps to show."""
    before, after = old.examinations, new.examinations
    old_ids, new_ids = (
        {id_ for each in side for id_, _ in each.objects} for side in (before, after)
    )
    was_read, is_read = (set().union(*(e.files_read for e in side)) for side in (before, after))
    return (
        united(each.crds for each in before) != united(each.crds for each in after)
        or not set(_unchecked(after)) <= set(_unchecked(before))
        or _count_of_used(after) < _count_of_used(before)
        or (new.is_one_cluster and not new_ids <= old_ids)
        or (UNLISTED_FILE in choice.rules and not was_read <= is_read)
    )


def _unchecked(examinations: list[Examination]) -> Iterator[str]:
    unsettled = (one for each in examinations for one in each.unsettled)
    return (repr(body) for body, verdict in unsettled if not verdict.is_whole)


def _count_of_used(examinations: list[Examination]) -> int:
    return sum(len(each.used_settings) for each in examinations)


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
