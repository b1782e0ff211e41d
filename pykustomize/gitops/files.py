"""Lists the files of a source, and matches their paths against patterns."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator

from pykustomize import limits
from pykustomize.errors import InputError
from pykustomize.go.globs import Glob, parse_files_pattern, parse_ignore_pattern
from pykustomize.limits import Budget
from pykustomize.sources.files.paths import path_below
from pykustomize.sources.loader import Loader

PathTest = Callable[[str], bool]
WILDCARD = re.compile(r"[*?[]")


def walk(
    loader: Loader, folder: str = os.curdir, may_enter: PathTest = lambda path: True
) -> Iterator[tuple[str, bool]]:
    """Yield each path below a folder in lexical order, and whether it is a folder.

    A link counts as the file that it leads to. Links to folders are left out.
    """
    files, top = loader.files, loader.folder(folder)

    def named(path: str) -> str:
        return posixpath.normpath(posixpath.join(folder, path_below(path, top)))

    def enters(path: str) -> bool:
        return os.path.basename(path) != ".git" and may_enter(named(path))

    for path in files.walk(top, enters):
        if files.is_file(path) and os.path.basename(path) != ".git":
            yield named(path), False
        elif files.is_real_folder(path) and enters(path):
            yield named(path), True


def files_below(loader: Loader, folder: str) -> list[str]:
    return [path for path, is_folder in walk(loader, folder) if not is_folder]


def fixed_folder(pattern: str) -> str:
    """Return the last folder that a pattern names without a wildcard."""
    return posixpath.dirname(WILDCARD.split(pattern)[0]) or os.curdir


def folder_pattern(pattern: str) -> PathTest:
    """For the folders of Argo CD's git generator: `*` stays within one folder."""
    return path_test(pattern, parse_ignore_pattern)


def manifest_pattern(pattern: str) -> PathTest:
    """For `include` and `exclude`: `*` also matches slashes, and `{a,b}` is a choice."""
    return path_test(pattern, lambda text: parse_files_pattern(re.sub(r"\*+", "**", text)))


def values_pattern(pattern: str) -> PathTest:
    """For `valueFiles`: `*` stays within one folder, and `**/` is any number of folders."""
    return path_test(pattern, lambda text: parse_files_pattern(text.replace("**/", "{,**/}")))


def matching_budget() -> Budget:
    limit = limits.IGNORE_STEPS
    return Budget(limit, f"matching a pattern takes more than the limit of {limit:,} steps")


def path_test(pattern: str, parse: Callable[[str], Glob], budget: Budget | None = None) -> PathTest:
    try:
        glob = parse(pattern)
    except ValueError as error:
        raise InputError(f"the pattern {pattern} is malformed: {error}") from None
    steps = budget or matching_budget()
    return lambda path: glob.matches(path, steps.spend)
