"""The git generator: a row for each folder of a repository, or for each entry in its files."""

import posixpath
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import InputError
from pykustomize.gitops.argo.sources import open_repository
from pykustomize.gitops.argo.templates import Row, Style, normalized
from pykustomize.gitops.files import files_below, fixed_folder, folder_pattern, walk
from pykustomize.gitops.following import Following
from pykustomize.go.template import Strings
from pykustomize.sources.loader import Loader

_CHARACTERS_PER_PATH = 32  # what it counts for to try a pattern on one


class Repositories:
    """Opens and lists each repository once, though a matrix runs its generator for many rows."""

    def __init__(self, style: Style, following: Following) -> None:
        self.open = cache(lambda url, revision: open_repository(url, revision, following))
        self._spend = style.spend
        self._files, self._folders = cache(files_below), cache(_visible_folders)

    def files(self, pattern: str, loader: Loader) -> Iterator[str]:
        """As for `git ls-files`, `*` also matches slashes, and a folder stands for its files."""
        pattern = posixpath.normpath(pattern)
        for path in self._files(loader, fixed_folder(pattern)):
            self._spend(_CHARACTERS_PER_PATH)
            if fnmatchcase(path, pattern) or pattern == "." or path.startswith(f"{pattern}/"):
                yield path

    def folders(self, pattern: str, loader: Loader) -> Iterator[str]:
        paths = self._folders(loader, pattern.count("/"))
        self._spend(len(paths) * _CHARACTERS_PER_PATH)
        return filter(folder_pattern(pattern), paths)


def _visible_folders(loader: Loader, depth: int) -> list[str]:
    def may_enter(path: str) -> bool:
        return path.count("/") <= depth and not posixpath.basename(path).startswith(".")

    return [path for path, is_folder in walk(loader, may_enter=may_enter) if is_folder]


class _Pattern(Record):
    path: str
    exclude: bool


class GitGenerator(Record):
    repo_url: str
    revision: str
    directories: list[_Pattern]
    files: list[_Pattern]
    path_param_prefix: str

    def rows(self, style: Style, repositories: Repositories) -> Iterator[Row]:
        if not (self.repo_url and (self.directories or self.files)):
            raise self.place.error("a git generator needs a repoURL, and directories or files")
        loader = repositories.open(self.repo_url, self.revision)
        if self.directories:
            folders = _chosen(self.directories, repositories.folders, loader)
            for folder in sorted(folders, key=lambda path: path.split("/")):
                yield self._path_row(folder, "", style)
            return
        for path in sorted(_chosen(self.files, repositories.files, loader)):
            folder, name = posixpath.split(path)
            for entry in read_rows(loader.read_text(path), loader.display(path), if_empty=[{}]):
                yield style.row(entry) | self._path_row(folder or ".", name, style)

    def _path_row(self, folder: str, file_name: str, style: Style) -> Row:
        names = {"basename": posixpath.basename(folder)}
        if file_name:
            names["filename"] = file_name
        names |= {f"{key}Normalized": normalized(name) for key, name in names.items()}
        prefix, segments = self.path_param_prefix, folder.split("/")
        if style.is_go:
            row = {"path": {"path": folder, "segments": Strings(segments), **names}}
            return {prefix: row} if prefix else row
        key = f"{prefix}.path" if prefix else "path"
        numbered = {f"{key}[{number}]": segment for number, segment in enumerate(segments)}
        return {key: folder, **style.flat(names, f"{key}."), **numbered}


def _chosen(
    patterns: list[_Pattern], matches: Callable[[str, Loader], Iterator[str]], loader: Loader
) -> set[str]:
    """Any `exclude` beats any other pattern."""
    included, excluded = set[str](), set[str]()
    for each in patterns:
        (excluded if each.exclude else included).update(matches(each.path, loader))
    return included - excluded


def read_rows(text: str, file: str, if_empty: list[Row]) -> list[Row]:
    documents = yaml.read_documents(text, yaml.VALUES, file, yaml.last_wins)
    if not documents or documents[0].value is None:
        return if_empty
    rows = documents[0].value if isinstance(documents[0].value, list) else [documents[0].value]
    if not all(isinstance(row, dict) for row in rows):
        raise InputError("parameters must be a mapping, or a list of mappings", file)
    return rows
