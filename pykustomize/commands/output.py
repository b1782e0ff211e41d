"""`--output`: writes what was built, and never over a file that it was built from."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from pykustomize import yaml
from pykustomize.errors import InputError
from pykustomize.kube.resource import to_yaml
from pykustomize.kustomize.batch.roots import Root, output_folders
from pykustomize.kustomize.output import texts_by_file, texts_by_resource
from pykustomize.kustomize.run import Built, Target
from pykustomize.options import BuildOptions
from pykustomize.sources.files.output import writable_path, write_atomically, write_below
from pykustomize.sources.files.paths import display_path, system_path

if TYPE_CHECKING:
    from pykustomize.commands.running import Run


class RootFiles(NamedTuple):
    """What a root puts into its folder of the output."""

    texts: dict[str, str]
    inputs: Sequence[str]
    is_complete: bool
    """Whether every followed object was built."""

    @classmethod
    def of(cls, built: Built, writer: yaml.Writer | None = None) -> Self:
        return cls(texts_by_file(built, writer), built.reads.files(), not built.failures)


def write_target(built: Built, target: Target, options: BuildOptions) -> None:
    """With `follow`, a path that is not there is made a folder, unless it has a suffix."""
    path = system_path(os.fspath(options["output"] or ""))
    is_new_folder = not os.path.exists(path) and not os.path.splitext(path)[1]
    if options["follow"] and (is_new_folder or os.path.isdir(path)):
        for warning in _write_folders({os.curdir: RootFiles.of(built)}, [target], False, options):
            built.report.warn(warning)
    elif os.path.isdir(path):
        _write_files(path, texts_by_resource(built.resources), _FileSet(built.reads.files()))
    elif os.path.basename(path):
        _refuse_input(path, _FileSet(built.reads.files()))
        write_atomically(path, to_yaml(built.resources).encode())
    else:
        raise InputError("there is no such folder to write into; make it first", path)


def write_roots(run: Run, roots: Sequence[Root], done: Mapping[Root, RootFiles]) -> None:
    """Write each root that is `done` into its folder below the output."""
    all_roots = [*roots, *run.excluded]
    read_by_failed = {name: error._files_read for name, error in run.failures}
    folders = zip(output_folders(all_roots), all_roots, strict=True)
    by_folder = {
        folder: done.get(root) or RootFiles({}, read_by_failed.get(root.name, ()), False)
        for folder, root in folders
    }
    targets: list[Target] = [root.folder for root in all_roots]
    for warning in _write_folders(by_folder, targets, run.keywords["recursive"], run.options):
        run.warn(warning)


def _write_folders(
    roots: Mapping[str, RootFiles], targets: list[Target], recursive: bool, options: BuildOptions
) -> list[str]:
    output = system_path(os.fspath(options["output"] or ""))
    inputs = _FileSet(path for root in roots.values() for path in root.inputs)
    texts = {
        posixpath.normpath(posixpath.join(folder, name)): text
        for folder, root in roots.items()
        for name, text in root.texts.items()
    }
    if not (recursive or options["follow"]):
        _write_files(output, texts, inputs)
        return []
    from pykustomize.commands.output_record import OutputCommand, OutputRecord

    record = OutputRecord(output, OutputCommand.of(targets, recursive, output, options))
    _write_files(output, texts, inputs)
    unfinished = {folder for folder, root in roots.items() if not root.is_complete}
    # Where letter case does not count, an outdated name may be that of a new file.
    written = _FileSet(writable_path(output, name) for name in texts)
    return record.update(texts, unfinished, lambda path: path in inputs or path in written)


def _write_files(folder: str, texts: Mapping[str, str], inputs: _FileSet) -> None:
    """If one file is refused, none is written."""
    for name in texts:
        _refuse_input(writable_path(folder, name), inputs)
    for name, text in texts.items():
        write_below(folder, name, text.encode())


class _FileSet:
    """Files that are known under any of their names."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._identities = set(map(_identity, set(paths))) - {None}

    def __contains__(self, path: str) -> bool:
        return _identity(path) in self._identities


def _refuse_input(path: str, inputs: _FileSet) -> None:
    if path in inputs:
        message = "it is an input of this build, so the output must go elsewhere"
        raise InputError(message, display_path(path))


def _identity(path: str) -> tuple[int, int] | str | None:
    if not os.path.isfile(path):
        return None
    status = os.stat(path)
    # Some file systems on Windows do not number their files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
