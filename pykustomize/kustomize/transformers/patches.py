"""`patches`, `patchesStrategicMerge` and `patchesJson6902`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pykustomize.base.places import Place
from pykustomize.base.records import Record, warn_of_odd_spaces
from pykustomize.base.reports import Mistake
from pykustomize.errors import ResourceError
from pykustomize.kube.documents import (
    Parsed,
    is_inline,
    read_inline,
    read_merge_patches,
)
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import Selector, nearest_resources
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.rules import IGNORED_PATCH, UNUSED_PATCH
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.kustomize.transformers.patching import MergePatch, apply_json_patch, merge_into

if TYPE_CHECKING:
    from pykustomize.kube.json_patch import JsonPatch


class PatchOptions(Record):
    allow_name_change: bool
    allow_kind_change: bool


class PatchTransformer(Transformer):
    path: str
    patch: str
    target: Selector | None
    options: PatchOptions

    def apply(self, resources: ResourceSet, context: Context) -> None:
        source = _Source.of(self.path, self.patch.strip(), self.place, context)
        if _is_list(source.text):
            self._apply_json(source, resources, context)
        else:
            self._merge(source.merge_patches(context), resources, context)

    def _apply_json(self, source: "_Source", resources: ResourceSet, context: Context) -> None:
        patch = source.json_patch(context)
        if not patch.operations:
            return
        if self.target is None:
            raise self.place.error("a JSON patch needs a target")
        for target in _select(self.target, resources, context):
            target.remember_id()
            with source.place:
                apply_json_patch(resources, target, patch, source.content, context)

    def _merge(self, patches: list[MergePatch], resources: ResourceSet, context: Context) -> None:
        if self.target is not None and len(patches) > 1:
            raise self.place.error("a target takes one patch, but there are several")
        allowed = self.options.allow_name_change, self.options.allow_kind_change
        for patch in patches:
            with patch.place:
                if self.target is None:
                    target = _addressed(patch, resources, context)
                    merge_into(resources, target, patch, context, *allowed)
                    continue
                targets = _select(self.target, resources, context)
                for target in targets:
                    fitted = patch.fitted_to(target)._replace(has_several_targets=len(targets) > 1)
                    merge_into(resources, target, fitted, context, *allowed)
                resources.check_unique(f"after the patch in {patch.place.file}")


class PatchStrategicMergeTransformer(Transformer):
    paths: list[str]
    patches: str

    def apply(self, resources: ResourceSet, context: Context) -> None:
        patches = []
        for number, entry in enumerate(self.paths):
            place = self.place.child(number)
            source = (
                _Source(entry, place) if is_inline(entry) else _Source.of(entry, "", place, context)
            )
            patches += source.merge_patches(context)
        patches += _Source(self.patches, self.place.child("patches")).merge_patches(context)
        if not patches:
            raise self.place.error("there is no patch in it")
        for patch in patches:
            target = _addressed(patch, resources, context)
            with patch.place:
                merge_into(resources, target, patch.fitted_to(target), context)


class PatchJson6902Transformer(Transformer):
    path: str
    json_op: str
    target: Selector

    def apply(self, resources: ResourceSet, context: Context) -> None:
        if not self.target.name:
            raise self.place.error("the patch needs a target with a name")
        source = _Source.of(self.path, self.json_op, self.place, context)
        patch = source.json_patch(context)
        if not patch.operations:
            raise source.place.error("the patch is empty")
        for target in _select(self.target, resources, context):
            with source.place:
                apply_json_patch(resources, target, patch, source.content, context)


class _Source:
    """The text of a patch, from a file or inline."""

    def __init__(self, text: str, place: Place, is_inline: bool = True) -> None:
        self.text = text
        self.place = place
        self._is_inline = is_inline

    @classmethod
    def of(cls, path: str, inline: str, entry: Place, context: Context) -> "_Source":
        if bool(path) == bool(inline):
            raise entry.error("give either the path of a patch or its text")
        if inline:
            return cls(inline, entry.child("patch"))
        with entry:
            text = context.loader.read_text(path)
        return cls(text, Place(context.loader.display(path)), is_inline=False)

    @property
    def content(self) -> Place:
        return self._in_file(Place(self.place.file, self.text))

    def merge_patches(self, context: Context) -> list[MergePatch]:
        objects, repeats = self._parse(read_merge_patches, context)
        for repeat in repeats:
            place = self._in_file(Place(self.place.file, self.text, repeat.line))
            mistake = Mistake(IGNORED_PATCH, "patch", place, repeat.message, "give it once")
            context.report.add(mistake, warn=True)
        patches = [MergePatch(body, self._in_file(place), repeats, body) for body, place in objects]
        warn_of_odd_spaces([(patch.body, patch.place) for patch in patches], context.report.warn)
        return patches

    def _in_file(self, place: Place) -> Place:
        return place.within(self.place) if self._is_inline else place

    def json_patch(self, context: Context) -> "JsonPatch":
        from pykustomize.kube.json_patch import parse_json_patch

        return self._parse(parse_json_patch, context)

    def _parse(self, read: Callable[[str, str], Parsed], context: Context) -> Parsed:
        """The result may be shared with other builds, so it must not be changed."""
        parses = context.loader.workspace.parses
        if not parses.serves_many_builds:
            return self._read(read)
        key = read, self.place.file, self.text
        return parses.get(key, len(self.text), lambda: self._read(read))

    def _read(self, read: Callable[[str, str], Parsed]) -> Parsed:
        if self._is_inline:
            return read_inline(read, self.text, self.place)
        return read(self.text, self.place.file)


def _is_list(text: str) -> bool:
    """Tell a JSON patch from a merge patch by the first thing in it."""
    for line in text.splitlines():
        content = line.removeprefix("---").lstrip()
        if content and content[0] not in "#%":
            return content[0] in "-["
    return False


def _addressed(patch: MergePatch, resources: ResourceSet, context: Context) -> Resource:
    id_ = ResourceId.of(patch.body)
    matches = resources.addressed_by(resources.key_of(id_))
    if len(matches) == 1:
        return matches[0]
    wanted = f"{id_} ({id_.api_version or 'no apiVersion'})"
    if matches:
        found = ", ".join(str(match.id) for match in matches[:3])
        message = f"the patch for {wanted} matches several resources: {found}"
    else:
        message = f"the patch for {wanted} has no target; {nearest_resources(resources, id_)}"
        message += f". {_moved_hint(context)}" if context.moved_releases else ""
    raise patch.place.error(message, ResourceError)


def _select(target: Selector, resources: ResourceSet, context: Context) -> list[Resource]:
    with target.place:
        selected = target.select(resources)
    if selected:
        context.report.used_settings.append(target.place)
        return selected
    message = f"the patch target {target} selects nothing"
    advice = "correct the target, or remove the patch"
    context.report.add(Mistake(UNUSED_PATCH, f"patch for {target}", target.place, message, advice))
    if context.moved_releases:
        context.report.warn(f"{target.place}: {message}. {_moved_hint(context)}")
    return []


def _moved_hint(context: Context) -> str:
    releases = ", ".join(context.moved_releases)
    return f"An overlay moved the release {releases}, and some charts put the namespace in names"
