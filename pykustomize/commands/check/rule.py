"""The shape of every rule."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from pykustomize.base.places import Place
from pykustomize.base.reports import Finding, Mistake, RuleName
from pykustomize.commands.check.builds import Run
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.patchings import Patching
from pykustomize.kustomize.observer import Observer

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease


class Rule(Observer):
    """One kind of mistake. Each build gets an instance of its own.

    A rule overrides the hooks that it needs: `rendered`, `transforming` and `step` of `Observer`,
    and those below. One with none only describes what a generator or a transformer reports.
    """

    name: ClassVar[RuleName]
    summary: ClassVar[str]
    is_hint: ClassVar[bool] = False
    """A hint is often meant, so it is shown only on request."""
    needs_whole_build: ClassVar[bool] = False
    """Whether to leave it out for a Component alone, which lacks the resources that it is for."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.used_settings: list[Place] = []
        """The settings that had an effect in this build. See `Run.used_nowhere`."""

    def report(
        self,
        subject: str,
        place: Place,
        message: str,
        advice: str,
        field: str | None = None,
        unless_read: str = "",
    ) -> None:
        """Note a mistake. `Mistake` explains the arguments."""
        self.mistakes.append(
            Mistake(self.name, subject, place, message, advice, field, unless_read)
        )

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        """See a release's values, and what is needed to render it again."""

    def patched(self, patching: Patching) -> None:
        """See a resource just after a patch."""

    def finished(self, build: FinishedBuild) -> None:
        """See the finished build."""

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterable[Finding]:
        """Given this rule's findings in each build, return those that hold for the whole run."""
        return findings
