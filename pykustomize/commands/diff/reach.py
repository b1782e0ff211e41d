"""Which roots some changed paths can reach, without building any. In doubt, a root is reached.

A kustomization reads in its own folder and in the folders that it lists. It reads elsewhere only
for charts, or with the load restrictor off, and then each text in it is taken for a path.
What is remote is looked up once for both sides, so it differs only if a file asks for another.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import BuildError
from pykustomize.kube.documents import is_inline
from pykustomize.kustomize.kustomization import FILE_NAMES
from pykustomize.kustomize.roots import listing_of
from pykustomize.kustomize.run import is_chart_folder
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.git.commits import with_parents
from pykustomize.sources.loader import Loader
from pykustomize.sources.urls import is_http_url

_FILES_WITH_DEPENDENCIES = ("Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock")

_Text = tuple[str, str]
"""A key in lower case, and a text that stands under it."""


class _Use(NamedTuple):
    """A real path that a build may read: a file, a base, or a chart with all that is in it."""

    path: str
    is_chart: bool = False


class _MayReadAnything(Exception):
    pass


class Reach:
    """Looks only at the new side, so it holds only if no symbolic link has changed."""

    def __init__(self, session: Session, changed: set[str]) -> None:
        self._options = session.options
        self._loader = session.new_loader()
        self._files = self._loader.files
        self._holding_changes = with_parents(changed)
        self._changed_names = defaultdict[str, set[str]](set)
        for folder, name in map(os.path.split, self._holding_changes):
            self._changed_names[folder].add(name)
        self._changed_folders = tuple(path + os.sep for path in changed)
        self._next_uses: dict[_Use, list[_Use] | None] = {}
        stand_ins = (self._options["source"] or {}).values()
        # Followed objects and remote bases can name any file of a repository.
        self.is_everything = self._options["follow"] or any(
            self._leads_to_change(_Use(self._real(folder), is_chart=True)) for folder in stand_ins
        )

    def includes(self, root: str) -> bool:
        is_chart = is_chart_folder(root, self._loader.at(self._real(root)))
        return self.is_everything or self._leads_to_change(_Use(self._real(root), is_chart))

    def _real(self, path: str | os.PathLike[str]) -> str:
        return self._files.real_path(absolute_path(os.fspath(path)))

    def _leads_to_change(self, start: _Use) -> bool:
        seen, waiting = {start}, [start]
        while waiting:
            use = waiting.pop()
            if use not in self._next_uses:
                self._next_uses[use] = self._uses_unless_changed(use)
            further = self._next_uses[use]
            if further is None:
                return True
            waiting += (each for each in further if each not in seen)
            seen.update(further)
        return False

    def _uses_unless_changed(self, use: _Use) -> list[_Use] | None:
        if use.path in self._holding_changes or use.path.startswith(self._changed_folders):
            return None
        try:
            if not self._files.is_folder(use.path):
                return []
            loader = self._loader.at(use.path)
            return list(self._uses_of_chart(loader) if use.is_chart else self._uses_of_base(loader))
        except (BuildError, RecursionError, _MayReadAnything):
            return None

    def _uses_of_base(self, loader: Loader) -> Iterator[_Use]:
        own, paths = listing_of(loader)
        yield from map(_Use, paths)
        if own is None:
            yield from self._files_elsewhere(FILE_NAMES, loader)
            return
        configs = [*own.generators, *own.transformers, *own.validators]
        if configs and self._options["enable_exec"]:
            raise _MayReadAnything
        if not loader.restricted:
            texts = [*_texts_in(own), *self._texts_of(configs, loader)]
            # A generator's file is given as PATH or as KEY=PATH.
            references = {each for _, text in texts for each in (text, text.partition("=")[2])}
            yield from self._files_elsewhere([*FILE_NAMES, *references], loader)
        if self._options["enable_helm"] or self._options["enable_alpha_plugins"]:
            entries = [own.helm_globals, own.helm_charts, own.helm_chart_inflation_generator]
            texts = [*_texts_in(entries), *self._texts_of(own.generators, loader)]
            yield from self._charts(texts, loader)

    def _files_elsewhere(self, references: Iterable[str], loader: Loader) -> Iterator[_Use]:
        """A text with no slash leads out of the folder only if it is the name of a link."""
        names = self._files.names_in(loader.root)
        for text in references:
            if "\n" not in text and (text in names or "/" in text or os.sep in text):
                yield _Use(loader.folder(text))

    def _texts_of(self, configs: Iterable[str], loader: Loader) -> Iterator[_Text]:
        for entry in configs:
            if is_inline(entry):
                yield from _texts_in_yaml(entry)
            elif not is_http_url(entry) and loader.is_file(entry):
                yield from _texts_in_yaml(loader.read_text(entry))
            else:
                raise _MayReadAnything  # These configs are themselves built, or downloaded.

    def _charts(self, texts: list[_Text], loader: Loader) -> Iterator[_Use]:
        """A chart is at HOME/NAME or, for any version that an override gives, HOME/NAME-VERSION."""
        homes = {"charts", *(text for key, text in texts if key == "charthome")}
        names = {text for key, text in texts if key in ("name", "chartname")}
        for start in {loader.path_of(f"{home}/{name}") for home in homes for name in names}:
            home, name = os.path.split(start)
            home = self._files.real_path(home)
            beside = self._changed_names[home].union(self._files.names_in(home))
            for each in {name, *(each for each in beside if each.startswith(f"{name}-"))}:
                yield _Use(self._files.real_path(os.path.join(home, each)), is_chart=True)

    def _uses_of_chart(self, loader: Loader) -> Iterator[_Use]:
        """Nothing below the folder has changed, so this only looks for ways out of it."""
        for name in self._files.names_in(loader.root):
            yield _Use(loader.folder(name), is_chart=True)
            if name in _FILES_WITH_DEPENDENCIES and self._options["helm_dependency_build"]:
                for _, text in _texts_in_yaml(loader.read_text(name)):
                    if text.startswith("file://"):
                        yield _Use(loader.folder(text.removeprefix("file://")), is_chart=True)


def _texts_in_yaml(text: str) -> Iterator[_Text]:
    documents = yaml.read_documents(text, yaml.RESOURCE, "", yaml.last_wins)
    return _texts_in([document.value for document in documents])


def _texts_in(node: Any, key: str = "") -> Iterator[_Text]:
    if isinstance(node, Record):
        node = node.given()
    if isinstance(node, dict):
        for name, value in node.items():
            name = str(name).replace("_", "").lower()
            if name != "valuesinline":
                yield from _texts_in(value, name)
    elif isinstance(node, list):
        for item in node:
            yield from _texts_in(item, key)
    elif text := yaml.text_of(node):
        yield key, text
