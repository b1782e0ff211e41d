"""The shape of the code that looks for a rule's mistakes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake, Rule
from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.survey import Survey
from pykustomize.commands.judging import Unsettled
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.kube.scopes import GroupKind
from pykustomize.kustomize.observer import FieldPlace, Observer

if TYPE_CHECKING:
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease


class Finder(Observer):
    """Each build gets an instance of its own.

    It overrides the hooks that it needs: `rendered`, `transforming` and `step` of `Observer`, and
    those below.
    """

    rules: ClassVar[tuple[Rule, ...]]
    """Those that it reports. It runs if any of them is chosen."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.used_settings: list[Place] = []
        """As in `Report`."""
        self.crds: dict[GroupKind, Tree] = {}
        self.unsettled: list[Unsettled] = []
        self.unread_charts: set[str] = set()
        """As in `Examination`."""

    def report(
        self,
        subject: str,
        place: Place,
        message: str,
        advice: str,
        field: KeyPath | None = None,
        **more: Any,
    ) -> None:
        """Note a mistake, of the first rule unless `rule` is given. `Mistake` has the arguments."""
        mistake = Mistake(self.rules[0], subject, place, message, advice, field)
        self.mistakes.append(mistake._replace(**more))

    def report_field(
        self, resource: Resource, path: KeyPath, message: str, advice: str, **more: Any
    ) -> None:
        """Note a mistake in a field of a built resource. Its history gives the line to change."""
        self.report(str(resource.id), FieldPlace(resource, *path), message, advice, path, **more)

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        """See a release's values, and what is needed to render it again."""

    def finished(self, build: FinishedBuild) -> None:
        """See the finished build."""

    def revised(self, mistake: Mistake, build: FinishedBuild) -> Mistake:
        """See any mistake of the finished build, such as one that a step reported."""
        return mistake

    @classmethod
    def across(cls, survey: Survey) -> Iterable[Mistake]:
        """Return the mistakes that show only in all the builds of a run together."""
        return ()
