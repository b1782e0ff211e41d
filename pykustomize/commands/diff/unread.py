"""The changed files that look like input, but that no build of either side read."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from pykustomize import yaml
from pykustomize.commands.diff.sides import Sides
from pykustomize.errors import BuildError
from pykustomize.kustomize.kustomization import FILE_NAMES
from pykustomize.kustomize.session import Session
from pykustomize.sources.files.paths import display_path, path_below
from pykustomize.sources.files.view import Files
from pykustomize.sources.git.commits import with_parents

_DATA_SUFFIXES = (".yaml", ".yml", ".json")
_IN_CHART = re.compile(r"(templates|crds)/.*|Chart\.yaml|([^/]*/)*[^/]*values[^/]*\.ya?ml")
# By the text, since a file that nothing reads need not be valid.
_KEYS_OF_OBJECTS = [
    re.compile(rf"""(?:^[ \t-]*|[{{,][ \t]*)["']?(?:{key})["']?[ \t]*:""", re.MULTILINE)
    for key in ("apiVersion", "kind", "metadata|items")
]


def unread_files(session: Session, sides: Sides, read: Collection[str]) -> list[str]:
    """`read` has the real path of each file that some build read."""
    with sides.old.opened(session) as old, sides.new.opened(session) as new:
        views = old.new_loader().files, new.new_loader().files
        unread = (path for paths in sides.changed for path in _if_unread(views, paths, read))
        return sorted({display_path(path) for path in unread})


def _if_unread(
    views: tuple[Files, Files], paths: tuple[str, str], read: Collection[str]
) -> Iterator[str]:
    """Yield the path of a file, on the new side if it is there."""
    forms = [(files, path) for files, path in zip(views, paths, strict=True) if files.is_file(path)]
    if any(files.real_path(path) in read for files, path in forms):
        return
    is_input = any(_is_input(files, path) for files, path in forms)
    if is_input and (len(forms) == 1 or _content(*forms[0]) != _content(*forms[1])):
        yield forms[-1][1]


def _is_input(files: Files, path: str) -> bool:
    """Say whether it is a kustomization, a chart's template or values, or holds objects."""
    if os.path.basename(path) in FILE_NAMES:
        return True
    for folder in with_parents([os.path.dirname(path)]):
        is_in_place = _IN_CHART.fullmatch(path_below(path, folder))
        if is_in_place and files.is_file(os.path.join(folder, "Chart.yaml")):
            return True
    if not path.lower().endswith(_DATA_SUFFIXES):
        return False
    with suppress(BuildError):
        text = yaml.decode(files.read_bytes(path), path)
        return all(key.search(text) for key in _KEYS_OF_OBJECTS)
    return True  # What cannot be read may hold anything.


def _content(files: Files, path: str) -> bytes | BuildError:
    try:
        return files.read_bytes(path)
    except BuildError as error:
        return error
