"""One run of `check`."""

from __future__ import annotations

from collections.abc import Mapping

from pykustomize.base.findings import Finding
from pykustomize.base.reports import Omission
from pykustomize.base.wording import counted, few_of
from pykustomize.commands.check.examining import Choice, NamedTarget
from pykustomize.commands.check.rules import BUILD_FAILED, RULES
from pykustomize.commands.check.settling import candidates_in, survey_of
from pykustomize.commands.check.survey import one_for_each_cause
from pykustomize.commands.running import Run
from pykustomize.errors import BuildError


def chosen(run: Run) -> Choice:
    """With no rule selected, all are taken. A hint that is selected needs no `all`."""
    select, ignore, with_hints = (run.keywords[name] for name in ("select", "ignore", "all"))
    rules = [
        rule
        for name, rule in RULES.items()
        if (name in select if select else with_hints or not rule.is_hint) and name not in ignore
    ]
    return Choice(rules, with_hints or bool(select))


def check(run: Run) -> list[Finding]:
    """Return the findings, each once, by file and line. What failed is in `run.failures`."""
    choice = chosen(run)
    if run.keywords["base"] is None:
        candidates = candidates_in(survey_of(run, _named(run), choice), choice)
    else:
        from pykustomize.commands.check.since import new_candidates

        candidates = new_candidates(run, choice)
    kept = (each for each in candidates if not run.excludes(each.finding.file))
    findings = list(one_for_each_cause(kept))
    if excluded := [each.finding.file for each in candidates if run.excludes(each.finding.file)]:
        count, files = counted(len(excluded), "finding"), few_of(sorted(set(excluded)))
        run.warn(Omission(f"left out {count} by `exclude`, in {files}"))
    if run.options["keep_going"]:
        findings += (_failed(root, error) for root, error in run.failures)
    return sorted(findings, key=lambda finding: (finding.file, finding.line or 0))


def _named(run: Run) -> list[NamedTarget]:
    return [NamedTarget(root.name, root.target) for root in run.roots()] + [
        NamedTarget(f"<kustomization {number}>", target)
        for number, target in enumerate(run.keywords["targets"], 1)
        if isinstance(target, Mapping)
    ]


def _failed(root: str, error: BuildError) -> Finding:
    return Finding(
        rule=BUILD_FAILED.name,
        object=f"root {root}",
        field="",
        file=error.file or root,
        line=error.line,
        message=error.message,
        advice="mend this; until then, what it would build is not checked",
    )
