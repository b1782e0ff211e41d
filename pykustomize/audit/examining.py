"""Runs the rules: on each build as it happens, and then across the builds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pykustomize import building
from pykustomize.audit.builds import Examination, FinishedBuild, Run
from pykustomize.audit.rule import Rule
from pykustomize.engine.run import Target
from pykustomize.engine.session import Session
from pykustomize.kube.resource import Resource
from pykustomize.kube.scopes import scopes_in_crds
from pykustomize.observer import Observer
from pykustomize.reports import Finding

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering, Trace
    from pykustomize.template import Chance


class _Watcher(Observer):
    """Passes each hook on to every rule."""

    wants_every_mistake = True

    def __init__(self, rules: Sequence[type[Rule]]) -> None:
        self.rules = [rule() for rule in rules]

    def chance_for(self, spec: ReleaseSpec) -> Chance | None:
        offers = (rule.chance_for(spec) for rule in self.rules)
        return next((offer for offer in offers if offer is not None), None)

    def trace_for(self, spec: ReleaseSpec) -> Trace | None:
        offers = (rule.trace_for(spec) for rule in self.rules)
        return next((offer for offer in offers if offer is not None), None)

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        for rule in self.rules:
            rule.rendered(spec, chart, rendering, resources)


def examine(
    rules: Sequence[type[Rule]], session: Session, target: Target, name: str
) -> Examination:
    watcher = _Watcher(rules)
    built = building.build(session, target, watcher)
    building.write_if_asked(built, session.options)
    build, report = FinishedBuild(built), built.report
    for rule in watcher.rules:
        rule.finished(build)
        for mistake in rule.mistakes:
            report.add(mistake)
    return Examination(
        name,
        [mistake.as_finding() for mistake in report.mistakes],
        {(place.file, place.line, place.field) for place in report.used_settings},
        [(resource.id, resource.place) for resource in built.resources],
        scopes_in_crds(resource.body for resource in built.resources),
        building.Remarks.of(built)._replace(warnings=[]),
    )


def conclude(rules: Sequence[type[Rule]], run: Run) -> list[Finding]:
    """Return the findings of a run, each once, by file and line."""
    seen = dict.fromkeys(finding for each in run.examinations for finding in each.findings)
    findings = (
        finding
        for rule in rules
        for finding in rule.across([each for each in seen if each.rule == rule.name], run)
    )
    return sorted(findings, key=lambda finding: (finding.file, finding.line or 0))
