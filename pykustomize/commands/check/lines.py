"""From a mistake to a finding: the line to change, and the name of the field."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from pykustomize.base.field_paths import spelled
from pykustomize.base.findings import finding_of
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake, is_ignored
from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.survey import Candidate
from pykustomize.history.paths import Found
from pykustomize.history.settings import traced_back
from pykustomize.history.versions import Blame
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.observer import FieldPlace, is_in_resource
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.files.view import Files
from pykustomize.sources.loader import git_location
from pykustomize.sources.urls import display_url, is_http_url


class EarlierField(FieldPlace):
    """A field whose mistake was there at a `time`. Later steps that changed it are not to blame.

    `value` is the place of the chart's value that is at fault, where that is known.
    """

    __slots__ = ("time", "value")

    def __init__(
        self, resource: Resource, path: KeyPath, time: int, value: Place | None = None
    ) -> None:
        super().__init__(resource, *path)
        self.time = time
        self.value = value


class Lines:
    """Asks the recorder of a build. `own_files` are the user's, with no download among them."""

    def __init__(self, build: FinishedBuild, own_files: Files) -> None:
        self._build = build
        self._recorder = build.recorder
        self._own_files = own_files

    def candidate(self, mistake: Mistake) -> Candidate | None:
        """Return None for a mistake that a comment silences."""
        place, cause = mistake.place, None
        if isinstance(place, FieldPlace) and mistake.subject == str(place.resource.id):
            edits = self._recorder.fields(place.resource).nearest(place.steps).edits
            if isinstance(place, EarlierField):
                edits = [each for each in edits if each.version.time <= place.time] or edits
            blames = [self._recorder.blame(each) for each in reversed(edits)]
            if isinstance(place, EarlierField) and place.value:
                blames.insert(0, Blame(self.as_written(place.value), "value"))
            places = [*_places_in(blames[0]), self._build.home_of(place.resource)]
            silencers = [*places, *(each for blame in blames[1:] for each in _places_in(blame))]
            cause = self._template_line(blames[0], mistake)
        else:
            places = silencers = [self.as_written(place)]
        if mistake.is_silenced or any(is_ignored(mistake.rule, each) for each in silencers):
            return None
        setting = places[0].key if mistake.rule.spares_used_settings else None
        finding = finding_of(self._at_own_line(mistake, places), self._field_of(mistake))
        return Candidate(finding, mistake.unless_read, setting, cause or setting)

    def as_written(self, place: Place) -> Place:
        """A setting of a followed object may come from a patch, which is then the one to change."""
        if not is_in_resource(place):
            return place
        blame = traced_back(self._recorder, Blame(place, ""), to_variables=False)
        return next(filter(self._is_own, _places_in(blame)), blame.place or place)

    def _at_own_line(self, mistake: Mistake, places: list[Place]) -> Mistake:
        """Take the first place that the user can edit, or else the line that brings it in."""
        own = next(filter(self._is_own, places), None) or self._importer_of(places[-1])
        if own is None or own is places[0]:
            return mistake._replace(place=places[0])
        message = mistake.message
        if str(places[0]) not in message:
            message += f" (from {places[0]})"
        return mistake._replace(place=own, message=message)

    def _is_own(self, place: Place) -> bool:
        return self._own_files.is_file(absolute_path(place.file))

    def _importer_of(self, place: Place) -> Place | None:
        """Return the entry that lists a download, or the followed object that deploys it."""
        for folder in self._build.folders.values():
            for reference, entry in folder.references() if self._is_own(folder.place) else ():
                if place.file.startswith(_download_named_by(reference)):
                    return entry
        for part in self._build.parts:
            if any(each.place.file == place.file for each in part.resources):
                owner = self._build.home_of(part.owner)
                return owner if self._is_own(owner) else None
        return None

    def _template_line(self, blame: Blame, mistake: Mistake) -> Hashable:
        """Return a key for the line, if a template is at fault and no value of the user's."""
        place = blame.place
        if place is None or blame.values is None or not all(v.is_default for v in blame.values):
            return None
        # Each release that downloads a chart may show it under another folder.
        name = place.file.rpartition("templates/")[2]
        return mistake.rule.name, mistake.advice, name, place.text, place.line

    def _field_of(self, mistake: Mistake) -> str:
        """Name an object's field as `explain` does. One that it never had goes by its holder."""
        path = mistake.place.path if mistake.field is None else mistake.field
        resource = getattr(mistake.place, "resource", None)
        if resource is None or mistake.subject != str(resource.id):
            resource = self._by_name.get(mistake.subject) if mistake.field else None
        if resource is None:
            return spelled(path)
        return Found.root(self._recorder.fields(resource)).nearest(path).path

    @lazy
    def _by_name(self) -> dict[str, Resource]:
        """The resources by each name that they have had. A final name wins."""
        recorder = self._recorder
        earlier = {str(id_): r for r in recorder.versions for id_ in recorder.identities(r)}
        return earlier | {str(each.id): each for each in self._build.resources}


def _places_in(blame: Blame) -> Iterator[Place]:
    """Yield the likeliest to need a change first: the user's values, defaults, the step itself."""
    values = sorted(blame.values or (), key=lambda value: value.is_default)
    return filter(None, [*(value.place for value in values), blame.place])


def _download_named_by(reference: str) -> tuple[str, ...]:
    """Return how the names of the files that a reference downloads may start."""
    location = git_location(reference)
    repository = (f"{display_url(location.repository)}//",) if location else ()
    return (*repository, display_url(reference)) if is_http_url(reference) else repository
