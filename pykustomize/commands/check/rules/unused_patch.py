"""A patch reports `unused-patch`. Here that becomes a hint where it is likely meant."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress

from pykustomize.base.reports import Mistake
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.unlisted import Folder, comments_in
from pykustomize.errors import BuildError
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import Selector
from pykustomize.kustomize.observer import Actor
from pykustomize.kustomize.rules import UNUSED_PATCH
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.urls import is_http_url


class UnusedPatch(Finder):
    rules = (UNUSED_PATCH,)

    def __init__(self) -> None:
        super().__init__()
        self._targets: dict[Hashable, Selector] = {}
        self._commented_out: list[str] | None = None

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        if isinstance(target := getattr(transformer, "target", None), Selector):
            self._targets[target.place.key] = target

    def revised(self, mistake: Mistake, build: FinishedBuild) -> Mistake:
        target = self._targets.get(mistake.place.key)
        if mistake.rule is not UNUSED_PATCH or target is None:
            return mistake
        if excuse := self._excuse_for(target, build):
            return mistake._replace(message=f"{mistake.message}; {excuse}", is_hint=True)
        return mistake

    def _excuse_for(self, target: Selector, build: FinishedBuild) -> str:
        if _is_standing_rule(target, build):
            return "no object asks for it yet"
        if any(
            _lists_a_stub(f) for f in build.folders.values() if f.place.file == target.place.file
        ):
            return "a listed file is still empty"
        deleted = (each.id for each in build.recorder.versions if build.recorder.is_gone(each))
        if target.name and any(
            target.fits("kind", each.kind) and target.fits("name", each.name) for each in deleted
        ):
            return "another patch deletes it"
        if self._commented_out is None:
            folders = build.folders.values()
            self._commented_out = [text for each in folders for text in _commented_out(each)]
        is_commented_out = any(_has_target(text, target) for text in self._commented_out)
        return "it is commented out" if is_commented_out else ""


def _is_standing_rule(target: Selector, build: FinishedBuild) -> bool:
    """Objects opt in to a patch by an annotation, or to a Component's by a label."""
    components = (each for each in build.folders.values() if each.kustomization.is_component)
    is_in_component = any(each.place.file == target.place.file for each in components)
    has_mark = target.annotation_selector or (target.label_selector and is_in_component)
    return bool(has_mark) and not target.name


def _lists_a_stub(folder: Folder) -> bool:
    """A tool fills such a file in later, as `flux bootstrap` does."""
    return any(not re.search(r"(?m)^\s*[^\s#-]", text) for text in _listed_texts(folder))


def _listed_texts(folder: Folder) -> Iterator[str]:
    for reference, _ in folder.references():
        if not is_http_url(reference) and folder.loader.is_file(reference):
            yield folder.loader.read_text(reference)


def _commented_out(folder: Folder) -> Iterator[str]:
    """Yield the comments in a kustomization's files, and the files that its own comments name."""
    loader, files = folder.loader, folder.loader.files
    yield from ("\n".join(comments_in(text)) for text in _listed_texts(folder))
    top = files.enclosing_repository(loader.root) or loader.root
    for named in map(files.real_path, folder.paths_in_comments()):
        if is_within(loader.root, named) or not is_within(named, top):
            continue
        with suppress(BuildError):
            for path in files.walk(named, lambda _: True) if files.is_folder(named) else [named]:
                if path.endswith((".yaml", ".yml")):
                    yield files.read_bytes(path).decode(errors="replace")


def _has_target(text: str, target: Selector) -> bool:
    """Go by the text, since what is commented out need not be valid."""

    def has(field: str) -> bool:
        written = re.findall(rf"""\b{field}:[ \t]*["']?([\w.:-]+)""", text)
        return any(target.fits(field, each) for each in written)

    return bool(target.kind or target.name) and has("kind") and has("name")
