"""`helm pull`."""

from __future__ import annotations

import os

from pykustomize.cli.arguments import ONE_OR_MORE, Arguments, Command, Flag
from pykustomize.cli.helm.charts import CHART_FLAGS, new_workspace, reference_to
from pykustomize.errors import InputError
from pykustomize.helm.metadata import read_metadata
from pykustomize.sources.charts.archive import read_archive
from pykustomize.sources.files.output import writable_path, write_atomically, write_below
from pykustomize.sources.urls import display_url


def _run(given: Arguments) -> None:
    destination = given.text("destination", os.curdir)
    with new_workspace() as workspace:
        for name in given.operands:
            reference = reference_to(name, given)
            if given.is_on("untar"):
                folder = os.path.join(destination, given.text("untardir", os.curdir))
                _unpack(reference.archive(workspace), display_url(name), folder)
            else:
                pulled = reference.pull(workspace)
                path = writable_path(destination, pulled.file_name)
                write_atomically(path, pulled.archive, follow_link=False)


def _unpack(archive: bytes, name: str, folder: str) -> None:
    # Helm looks only for the name that the chart was asked by, and writes over any other.
    taken = os.path.normpath(os.path.join(folder, name.rpartition("/")[2]))
    if os.path.lexists(taken):
        raise InputError(
            f"failed to untar: a file or directory with the name {taken} already exists"
        )
    contents = read_archive(archive, name)
    metadata, _ = read_metadata(contents, name)
    files = {f"{metadata['Name']}/{path}": data for path, data in contents.items()}
    for path in files:
        writable_path(folder, path)  # If one file is refused, none is written.
    for path, data in files.items():
        write_below(folder, path, data)


COMMAND = Command(
    "Download a chart's archive, or unpack it.",
    _run,
    (
        Flag("destination", "DIR", "where to write, in place of the working folder", "d"),
        Flag("untar", help="unpack the archive"),
        Flag("untardir", "DIR", "where to unpack it, from the destination"),
        Flag("prov", needs="Helm's provenance files"),
        *CHART_FLAGS,
    ),
    "CHART...",
    ONE_OR_MORE,
    "shop --repo https://charts.example.com --version 1.2.0 --untar",
)
