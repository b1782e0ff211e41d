"""The ExternalArtifacts that an ArtifactGenerator copies together from other sources."""

import os
import posixpath
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import InputError
from pykustomize.helm.values import layer
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.loader import Loader


class Copy(Record):
    from_: str
    to: str
    exclude: list[str]
    strategy: str


class ArtifactSpec(Record):
    name: str
    copy: list[Copy]


class Original(NamedTuple):
    """A file in a source, by its path from the top."""

    top: Loader
    path: str


def copied_files(
    spec: ArtifactSpec, open_alias: Callable[[str], Loader]
) -> dict[str, list[Original]]:
    """Return, for each path in the artifact, the file that it is, or those merged into it."""
    files: dict[str, list[Original]] = {}
    for copy in spec.copy:
        with copy.place:
            if not (copy.from_.startswith("@") and copy.to.startswith("@artifact/")):
                raise InputError("a copy goes from @ALIAS/PATH to @artifact/PATH")
            if copy.strategy not in ("", "Overwrite", "Merge"):
                raise InputError(f"the copy strategy {copy.strategy} is not supported")
            alias, _, pattern = copy.from_[1:].partition("/")
            top = open_alias(alias)
            for path, goal in _moves(copy, top, posixpath.normpath(pattern), files):
                below = files.get(goal, []) if copy.strategy == "Merge" else []
                files[goal] = [*below, Original(top, path)]
    return files


def _moves(
    copy: Copy, top: Loader, pattern: str, files: Mapping[str, object]
) -> list[tuple[str, str]]:
    """As with cp, `a/**` copies what is in a folder, and `a` the folder. Other globs keep paths."""
    goal = posixpath.normpath(copy.to.removeprefix("@artifact/"))
    matches = list(_matches(top, ".", pattern.split("/")))
    if not matches:
        raise InputError(f"nothing matches {copy.from_}")
    if matches != [pattern]:
        start = pattern.removesuffix("/**") if pattern.endswith("/**") else "."
    elif copy.to.endswith("/") or not top.is_file(pattern) or _is_folder(goal, files):
        start = posixpath.dirname(pattern)
    else:
        start = pattern
    return [
        (path, posixpath.normpath(posixpath.join(goal, _below(path, start))))
        for match in matches
        for path in files_in(top, match)
        if not any(_is_excluded(each, path, _below(path, start)) for each in copy.exclude)
    ]


def _below(path: str, folder: str) -> str:
    return "." if path == folder else path.removeprefix(f"{folder}/")


def _is_folder(path: str, files: Mapping[str, object]) -> bool:
    return any(file.startswith(f"{path}/") for file in files)


def _matches(top: Loader, folder: str, steps: list[str]) -> Iterator[str]:
    if steps in ([], ["."]):
        yield folder
        return
    for name in top.files.names_in(top.folder(folder)):
        if fnmatchcase(name, steps[0]):
            yield from _matches(top, posixpath.normpath(f"{folder}/{name}"), steps[1:])


def files_in(top: Loader, path: str) -> Iterator[str]:
    """Links to folders are not entered."""
    if top.is_file(path):
        yield path
    elif top.folder(path) == top.path_of(path):
        for match in _matches(top, path, ["*"]):
            yield from files_in(top, match)


def _is_excluded(pattern: str, *paths: str) -> bool:
    """Here `*` matches a slash too, which stands in for `**`."""
    names = [*paths, *(f"/{path}" for path in paths), *paths[-1].split("/")]
    return any(fnmatchcase(name, pattern) for name in names)


def common_folder(files: Mapping[str, list[Original]]) -> str | None:
    """Return the real folder in which each file has the path that it has in the artifact."""
    folders = {
        each.top.path_of(each.path).removesuffix(os.sep + os.path.normpath(goal))
        for goal, originals in files.items()
        for each in originals
    }
    is_plain = all(len(originals) == 1 for originals in files.values())
    top = next(iter(files.values()))[0].top if files else None
    if top and is_plain and len(folders) == 1 and top.files.is_folder(folder := folders.pop()):
        return folder if is_within(folder, top.root) else None
    return None


def content_of(originals: list[Original]) -> bytes:
    if len(originals) == 1:
        return originals[0].top.read_bytes(originals[0].path)
    return yaml.write(layer([_mapping_in(*original) for original in originals])).encode()


def _mapping_in(top: Loader, path: str) -> dict[str, object]:
    tree = yaml.read(top.read_text(path), yaml.CONFIG, top.display(path), yaml.last_wins) or {}
    if not isinstance(tree, dict):
        raise InputError("only a mapping can be merged", top.display(path))
    return tree
