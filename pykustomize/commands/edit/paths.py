"""Finds the paths that a kustomization is to list. They are relative to the working directory."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator

from pykustomize import yaml
from pykustomize.commands.edit.file import kustomizations_in
from pykustomize.errors import BuildError, InputError
from pykustomize.go.globs import parse_ignore_pattern
from pykustomize.kube.documents import read_objects
from pykustomize.sources.files.paths import absolute_path, path_below
from pykustomize.sources.files.view import Files
from pykustomize.sources.loader import git_location
from pykustomize.sources.urls import display_url, is_http_url


def matcher(pattern: str) -> Callable[[str], bool]:
    try:
        glob = parse_ignore_pattern(pattern)
    except ValueError as error:
        raise InputError(f"{pattern} is not a valid pattern: {error}") from None
    return lambda path: glob.matches(path, lambda steps: None)


def expand(patterns: Iterable[str]) -> list[str]:
    """Return the paths that match. A remote reference is taken as it is, and not fetched."""
    paths = []
    for pattern in patterns:
        found = _glob(pattern)
        if not found and not (is_http_url(pattern) or git_location(pattern)):
            raise InputError(_no_match(pattern))
        paths += found or [pattern]
    return paths


def expand_or_warn(patterns: Iterable[str], warnings: list[str]) -> list[str]:
    """Return the local paths that match. A pattern that matches none is left out."""
    paths = []
    for pattern in patterns:
        found = _glob(pattern)
        if not found:
            warnings.append(_no_match(pattern))
        paths += found
    return paths


def _no_match(pattern: str) -> str:
    return f'no file or folder matches "{display_url(pattern)}"'


def exists(path: str) -> bool:
    files, absolute = Files(), absolute_path(path)
    return bool(path) and (files.is_file(absolute) or files.is_folder(absolute))


def _glob(pattern: str) -> list[str]:
    """As in kustomize, wildcards match hidden folders on the way, but no hidden name at the end."""
    if set(pattern).isdisjoint("*?["):
        return [pattern] if exists(pattern) else []
    drive, steps = os.path.splitdrive(pattern)
    steps = steps.replace(os.sep, "/")
    paths = [drive + (os.sep if steps.startswith("/") else os.curdir)]
    for step in filter(None, steps.split("/")):
        paths = [os.path.join(path, name) for path in paths for name in _names_matching(step, path)]
    with_hidden = os.path.basename(pattern).startswith(".")
    return [_portable(p) for p in paths if with_hidden or not os.path.basename(p).startswith(".")]


def _names_matching(pattern: str, folder: str) -> list[str]:
    if pattern in (os.curdir, os.pardir):
        return [pattern]
    return list(filter(matcher(pattern), Files().names_in(absolute_path(folder))))


def detect_resources(recursive: bool) -> Iterator[str]:
    """Yield the files that hold Kubernetes objects, and folders that have a kustomization."""
    files = Files()
    here = files.real_path(absolute_path(os.curdir))
    for path in files.walk(here, lambda folder: recursive and not kustomizations_in(folder)):
        if not files.is_folder(path):
            if _holds_objects(files, path):
                yield path_below(path, here)
        elif recursive and kustomizations_in(path):
            yield path_below(path, here)


def _holds_objects(files: Files, path: str) -> bool:
    try:
        read_objects(yaml.decode(files.read_bytes(path), path), path)
    except BuildError:
        return False
    return True


def _portable(path: str) -> str:
    return os.path.normpath(path).replace(os.sep, "/")
