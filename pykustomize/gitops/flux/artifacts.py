"""The ExternalArtifacts that an ArtifactGenerator copies together from other sources."""

import os
import posixpath
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import InputError
from pykustomize.gitops.files import PathTest, matching_budget, path_test
from pykustomize.go.globs import parse_doublestar_pattern, parse_ignore_pattern
from pykustomize.helm.values import layer
from pykustomize.limits import Budget
from pykustomize.sources.files.paths import is_within, path_below
from pykustomize.sources.loader import Loader, Original


class _Copy(Record):
    from_: str
    to: str
    exclude: list[str]
    strategy: str


class ArtifactSpec(Record):
    name: str
    copy: list[_Copy]


def copied_files(
    spec: ArtifactSpec, open_alias: Callable[[str], Loader]
) -> dict[str, list[Original]]:
    """Return, for each path in the artifact, the file that it is, or those merged into it."""
    files: dict[str, list[Original]] = {}
    budget = matching_budget()
    for copy in spec.copy:
        with copy.place:
            if not (copy.from_.startswith("@") and copy.to.startswith("@artifact/")):
                raise InputError("a copy goes from @ALIAS/PATH to @artifact/PATH")
            if copy.strategy not in ("", "Overwrite", "Merge"):
                raise InputError(f"the copy strategy {copy.strategy} is not supported")
            alias, _, pattern = copy.from_[1:].partition("/")
            top = open_alias(alias)
            for path, goal in _moves(copy, top, posixpath.normpath(pattern), files, budget):
                below = files.get(goal, []) if copy.strategy == "Merge" else []
                files[goal] = [*below, *top.originals(path)]
    return files


def _moves(
    copy: _Copy, top: Loader, pattern: str, files: Mapping[str, object], budget: Budget
) -> list[tuple[str, str]]:
    """As with cp, `a/**` copies what is in a folder, and `a` the folder. Other globs keep paths."""
    goal = posixpath.normpath(copy.to.removeprefix("@artifact/"))
    matches = _matches(top, pattern, budget)
    if not matches:
        raise InputError(f"nothing matches {copy.from_}")
    if matches != [pattern]:
        start = pattern.removesuffix("/**") if pattern.endswith("/**") else "."
    elif copy.to.endswith("/") or not top.is_file(pattern) or _is_folder(goal, files):
        start = posixpath.dirname(pattern)
    else:
        start = pattern
    is_excluded = _exclusion(copy.exclude, pattern, budget)
    return [
        (path, posixpath.normpath(posixpath.join(goal, _below(path, start))))
        for match in matches
        for path in files_in(top, match, is_excluded)
    ]


def _below(path: str, folder: str) -> str:
    return "." if path == folder else path.removeprefix(f"{folder}/")


def _is_folder(path: str, files: Mapping[str, object]) -> bool:
    return any(file.startswith(f"{path}/") for file in files)


def _matches(top: Loader, pattern: str, budget: Budget) -> list[str]:
    """Each step of the pattern matches one name, so `**` is the same as `*`."""
    paths = ["."]
    if pattern == ".":
        return paths
    for step in pattern.split("/"):
        fits = path_test(step, parse_ignore_pattern, budget)
        paths = [
            posixpath.normpath(f"{folder}/{name}")
            for folder in paths
            for name in filter(fits, top.files.names_in(top.folder(folder)))
        ]
    return paths


def _exclusion(excludes: list[str], copied: str, budget: Budget) -> PathTest:
    """A pattern may start at the top, or where `copied` has its first wildcard, or be a name."""
    start = "/".join(takewhile(set("*?[]").isdisjoint, copied.split("/")))
    tests = [(path_test(each, parse_doublestar_pattern, budget), "/" in each) for each in excludes]
    return lambda path: any(
        fits(path) or fits(_below(path, start) if has_slash else posixpath.basename(path))
        for fits, has_slash in tests
    )


def files_in(top: Loader, path: str, is_excluded: PathTest = lambda path: False) -> list[str]:
    """Return the file at a path, or the files below it."""

    def is_wanted(absolute: str) -> bool:
        return not is_excluded(path_below(absolute, top.root))

    start = top.folder(path)
    found = [start, *top.files.walk(start, is_wanted)] if is_wanted(start) else []
    return [path_below(each, top.root) for each in found if top.is_file(each) and is_wanted(each)]


def common_folder(files: Mapping[str, list[Original]]) -> str | None:
    """Return the local folder in which each file has the path that it has in the artifact."""
    if not files or any(len(originals) != 1 for originals in files.values()):
        return None
    folder, *others = {
        each.top.path_of(each.path).removesuffix(os.sep + os.path.normpath(goal))
        for goal, (each,) in files.items()
    }
    top = next(iter(files.values()))[0].top
    is_common = not others and top.files.is_folder(folder) and is_within(folder, top.root)
    return folder if is_common and not top.is_download else None


def content_of(originals: Sequence[Original]) -> bytes:
    if len(originals) == 1:
        return originals[0].read()
    return yaml.write(layer([_mapping_in(original) for original in originals])).encode()


def _mapping_in(file: Original) -> dict[str, object]:
    tree = yaml.read(file.top.read_text(file.path), yaml.CONFIG, file.name, yaml.last_wins) or {}
    if not isinstance(tree, dict):
        raise InputError("only a mapping can be merged", file.name)
    return tree
