"""The git generator: a row for each folder of a repository, or for each entry in its files."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import InputError
from pykustomize.gitops.argo.files import files_near, folder_pattern, walk
from pykustomize.gitops.argo.sources import open_repository
from pykustomize.gitops.argo.templates import Row, Style, flattened, normalized
from pykustomize.gitops.following import Following
from pykustomize.go.template import Strings
from pykustomize.sources.loader import Loader


class _Pattern(Record):
    path: str
    exclude: bool


class GitGenerator(Record):
    repo_url: str
    revision: str
    directories: list[_Pattern]
    files: list[_Pattern]
    path_param_prefix: str

    def rows(self, style: Style, following: Following) -> Iterator[Row]:
        if not (self.repo_url and (self.directories or self.files)):
            raise self.place.error("a git generator needs a repoURL, and directories or files")
        loader = open_repository(self.repo_url, self.revision, following)
        if self.directories:
            yield from (self._path_row(folder, "", style) for folder in self._folders(loader))
            return
        for path in self._files(loader):
            folder, name = posixpath.split(path)
            for entry in _entries_in(path, loader):
                row = entry if style.is_go else dict(flattened(entry))
                yield row | self._path_row(folder or ".", name, style)

    def _folders(self, loader: Loader) -> Iterator[str]:
        """Hidden folders are left out, and any `exclude` beats any other pattern."""
        tests = [(folder_pattern(each.path), each.exclude) for each in self.directories]
        depth = max(each.path.count("/") for each in self.directories)

        def may_enter(path: str) -> bool:
            return path.count("/") <= depth and not posixpath.basename(path).startswith(".")

        for path, is_folder in walk(loader, may_enter=may_enter):
            if is_folder and {exclude for matches, exclude in tests if matches(path)} == {False}:
                yield path

    def _files(self, loader: Loader) -> list[str]:
        included, excluded = set[str](), set[str]()
        for each in self.files:
            (excluded if each.exclude else included).update(_listed_by_git(each.path, loader))
        return sorted(included - excluded)

    def _path_row(self, folder: str, file_name: str, style: Style) -> Row:
        names = {"basename": posixpath.basename(folder)}
        names |= {"filename": file_name} if file_name else {}
        names |= {f"{key}Normalized": normalized(name) for key, name in names.items()}
        prefix, segments = self.path_param_prefix, folder.split("/")
        if style.is_go:
            row = {"path": {"path": folder, "segments": Strings(segments), **names}}
            return {prefix: row} if prefix else row
        key = f"{prefix}.path" if prefix else "path"
        numbered = {f"{key}[{number}]": segment for number, segment in enumerate(segments)}
        return {key: folder, **dict(flattened(names, f"{key}.")), **numbered}


def _listed_by_git(pattern: str, loader: Loader) -> Iterator[str]:
    """As for `git ls-files`, `*` also matches slashes, and a folder stands for all its files."""
    pattern = posixpath.normpath(pattern)
    for path in files_near(pattern, loader):
        if fnmatchcase(path, pattern) or pattern == "." or path.startswith(f"{pattern}/"):
            yield path


def _entries_in(path: str, loader: Loader) -> list[Row]:
    file = loader.display(path)
    return read_rows(loader.read_text(path), file, if_empty=[{}])


def read_rows(text: str, file: str, if_empty: list[Row]) -> list[Row]:
    documents = yaml.read_documents(text, yaml.VALUES, file, yaml.last_wins)
    if not documents or documents[0].value is None:
        return if_empty
    rows = documents[0].value if isinstance(documents[0].value, list) else [documents[0].value]
    if not all(isinstance(row, dict) for row in rows):
        raise InputError("parameters must be a mapping, or a list of mappings", file)
    return rows
