"""Examines the roots of a run, and settles what only all of them together can say."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial

from pykustomize.base.findings import finding_of
from pykustomize.base.reports import Omission
from pykustomize.base.wording import counted, few_of
from pykustomize.commands.check.examining import Choice, NamedTarget, examine, local_folder
from pykustomize.commands.check.rules import finders_of
from pykustomize.commands.check.rules.broken_link import BROKEN_LINK
from pykustomize.commands.check.rules.refused_object import RefusedObject
from pykustomize.commands.check.survey import Candidate, Examination, Survey
from pykustomize.commands.judging import Judge, Judging, kind_of, united
from pykustomize.commands.running import Run
from pykustomize.kustomize.roots import folders_reached
from pykustomize.options import option_name


def survey_of(
    run: Run, targets: list[NamedTarget], choice: Choice, known: Sequence[Examination] = ()
) -> Survey:
    """A root whose examination is `known` is not built."""
    judging = _judging_of(run, choice, has_many_roots=run.has_many_roots or len(targets) > 1)
    by_name = {each.name: each for each in known}
    due = [target for target in targets if target.name not in by_name]
    by_name |= {each.name: each for _, each in run.on_each(due, partial(examine, choice, judging))}
    done = [(target, by_name[target.name]) for target in targets if target.name in by_name]
    examinations = _doubting_the_patched(run, _settled(run, done, choice, judging), choice)
    if charts := sorted({name for each in examinations for name in each.unread_charts}):
        cause = "a template does not parse, or has too many branches"
        run.warn(Omission(f"the values of {few_of(charts)} are not checked: {cause}"))
    examined = {each.name for each in examinations}
    failed = (local_folder(run.session, t.target) for t in targets if t.name not in examined)
    return Survey(
        examinations,
        is_one_cluster=not (run.keywords["recursive"] or run.options["follow"]),
        paths_of_failures=frozenset().union(*map(folders_reached, filter(None, failed))),
        unchanged=tuple(each for _, each in done if each.is_unchanged),
    )


def candidates_in(survey: Survey, choice: Choice) -> list[Candidate]:
    """Return what each build shows and no other clears, and what shows only across them."""
    across = (each for finder in finders_of(choice.rules) for each in finder.across(survey))
    together = (Candidate(finding_of(each)) for each in across if choice.includes(each))
    return list({each.finding: each for each in (*survey.not_cleared(), *together)}.values())


def _settled(
    run: Run, done: list[tuple[NamedTarget, Examination]], choice: Choice, judging: Judging
) -> list[Examination]:
    """Judge by the other roots' CRDs what had none, and count the rest."""
    firsts = [each for _, each in done]
    judging = judging._replace(crds={**united(each.crds for each in firsts), **judging.crds})
    judge, examinations = Judge(judging, {}), []
    unchecked: Counter[str] = Counter()
    for target, each in done:
        if _is_a_base(each, firsts):
            examinations.append(_without_refusals(each))
            continue
        is_outdated = False
        for body, verdict in each.unsettled:
            if judge.has_crd_of(body) and kind_of(body) not in each.crds:
                earlier, verdict = verdict, judge.verdict(body)
                is_outdated |= verdict.faults != earlier.faults
            if not verdict.is_whole:
                unchecked[kind_of(body)[1]] += 1
        if is_outdated:  # Only a build can name the line to change.
            each, _ = examine(choice, judging, run.session, target)
        examinations.append(each)
    if unchecked:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in unchecked.most_common())
        count, supply = counted(unchecked.total(), "object"), option_name("supply")
        run.warn(Omission(f"{count} not checked by a CRD: {kinds}; {supply} can add CRDs"))
    return examinations


def _doubting_the_patched(
    run: Run, examinations: list[Examination], choice: Choice
) -> list[Examination]:
    """A fault that a controller's patch may yet mend is only a hint."""
    patches = {patch for each in examinations for patch in each.later_patches}
    names, doubted, result = {rule.name for rule in RefusedObject.rules}, set(), []
    for each in examinations:
        kept = []
        for candidate in each.candidates:
            finding = candidate.finding
            kind = finding.object.partition(" ")[0]
            is_refusal = finding.rule in names and not finding.is_hint
            if is_refusal and any(patch.may_change(each.folder, kind) for patch in patches):
                doubted.add(finding)
                finding = finding._replace(is_hint=True)
            if choice.with_hints or not finding.is_hint:
                kept.append(candidate._replace(finding=finding))
        result.append(each._replace(candidates=kept))
    if doubted:
        count, follow = counted(len(doubted), "fault"), option_name("follow")
        said = f"only hints tell of {count} that a patch of Flux or Argo CD may mend"
        run.warn(Omission(f"{said}; {follow} judges the patched objects"))
    return result


def _judging_of(run: Run, choice: Choice, has_many_roots: bool) -> Judging:
    if set(RefusedObject.rules).isdisjoint(choice.rules):
        return Judging(run.options["kube_version"], {}, has_many_roots)
    return Judging.of(run)._replace(has_many_roots=has_many_roots)


def _is_a_base(one: Examination, examinations: list[Examination]) -> bool:
    """Two folders of a bootstrapped cluster may each lead to the other, and neither is a base."""
    return any(one.folder in each.bases and each.folder not in one.bases for each in examinations)


def _without_refusals(base: Examination) -> Examination:
    """A base may be incomplete. What its overlay leaves wrong is found there."""
    names = {rule.name for rule in (*RefusedObject.rules, BROKEN_LINK)}
    return base._replace(candidates=[c for c in base.candidates if c.finding.rule not in names])
