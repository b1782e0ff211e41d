"""The builds that a kustomization takes part in, and what a new text for it would do to them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from pykustomize.base.parses import ParseCache
from pykustomize.base.trees import ABSENT
from pykustomize.base.wording import first_few
from pykustomize.commands import building
from pykustomize.commands.edit.file import KustomizationFile
from pykustomize.commands.edit.users import Users
from pykustomize.errors import BuildError, DownloadError, InputError, NotAllowedError
from pykustomize.history.chance import Draws
from pykustomize.history.compare import differences
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import ResourceId, to_yaml
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, checked_options
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.files.view import Files
from pykustomize.yaml import to_plain

_FIELDS_SHOWN = 10


class Output(NamedTuple):
    text: str
    resources: list[Tree]
    draws: Draws


class Builds:
    def __init__(self, options: BuildOptions) -> None:
        self._options = options
        self._parses = ParseCache(serves_many_builds=True)
        self._users = Users()
        # A fix is saved only if it changes no output, so these stay true.
        self._present: dict[str, Output] = {}

    def that_hold(self, file: KustomizationFile) -> list[str]:
        """Return the folders that build with a kustomization in them, the nearest first."""
        own = Files().real_path(os.path.dirname(absolute_path(file.name)))
        self._users.search_around(own, file.warnings)
        failures = {folder: self._failure(folder) for folder in (own, *self._users.of(own))}
        working = [folder for folder, failure in failures.items() if not failure]
        if file.fields.get("kind") == "Component" and working in ([], [own]):
            _check_lone_component(file, builds_alone=bool(working))
        if not working:
            raise InputError(failures[own])
        for folder, failure in failures.items():
            # A base need not build alone, since it may count on its overlays.
            if failure and not self._users.of(folder):
                file.warnings.append(f"not compared: {failure}")
        return working

    def _failure(self, folder: str) -> str:
        try:
            self.present(folder)
        except BuildError as error:
            failure = f"{_shown(folder)} does not build: {error}"
            if isinstance(error, DownloadError | NotAllowedError):
                # With a flag or a network it may well build, so it cannot be left out.
                raise type(error)(failure) from None
            return failure
        return ""

    def present(self, folder: str) -> Output:
        if folder not in self._present:
            self._present[folder] = self._build(folder, {}, Draws())
        return self._present[folder]

    def with_text(self, folder: str, file: KustomizationFile, text: str) -> Output:
        """Charts get the random text, keys and time that they got in the present build."""
        return self.present(folder).draws.repeat_in(partial(self._build, folder, {file.name: text}))

    def _build(self, folder: str, files: dict[str, str], draws: Draws) -> Output:
        options = checked_options(self._options | {"files": files})
        with closing(Session.start(options, self._parses)) as session:
            resources = building.build(session, folder, draws).resources
        return Output(to_yaml(resources), [to_plain(each.body) for each in resources], draws)

    def change_from(self, file: KustomizationFile, text: str, folders: list[str]) -> str:
        """Describe the first build that a new text would change, or return "" if none would."""
        for folder in folders:
            try:
                after = self.with_text(folder, file, text)
            except BuildError as error:
                return f"the build of {_shown(folder)} would fail: {error.message}"
            if lines := self._changed_fields(folder, after):
                lines = first_few(lines, _FIELDS_SHOWN)
                return "\n  ".join([f"the output of {_shown(folder)} would differ:", *lines])
        return ""

    def _changed_fields(self, folder: str, after: Output) -> list[str]:
        before = self.present(folder)
        if after.text == before.text:
            return []
        return list(_changes(before, after)) or ["the resources would be in another order"]


def _changes(before: Output, after: Output) -> Iterator[str]:
    """No value is shown, since a var or a replacement can put a Secret's data anywhere."""
    old, new = ({ResourceId.of(body): body for body in each.resources} for each in (before, after))
    for id_ in old | new:
        for found in differences(old.get(id_, ABSENT), new.get(id_, ABSENT)):
            subject = f"{id_}: {found.path}" if found.path else str(id_)
            yield f"{subject} would {_verb(found.old, found.new)}"


def _verb(old: Any, new: Any) -> str:
    return "be added" if old is ABSENT else "be removed" if new is ABSENT else "change"


def _check_lone_component(file: KustomizationFile, builds_alone: bool) -> None:
    """Built alone, a Component's JSON patches and vars find nothing to act on, and show nothing."""
    if not builds_alone or file.fields.get("patchesJson6902") or file.fields.get("vars"):
        raise InputError(
            "a Component is checked through the kustomizations that list it, "
            "and none that builds was found"
        )


def _shown(folder: str) -> str:
    path = os.path.relpath(folder)
    return "this folder" if path == os.curdir else path
