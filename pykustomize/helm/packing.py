"""Makes the archive of a chart that lies in a folder."""

from __future__ import annotations

import gzip
import io
import tarfile

from pykustomize.helm.chart_size import ChartSize
from pykustomize.helm.folder import ChartFolder
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.files.view import Files


def pack_folder(files: Files, folder: str, name: str) -> bytes:
    """The archive holds no dates, so the same files give the same bytes."""
    contents = ChartFolder(files, folder, None, ChartSize(display_path(folder))).read()
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", encoding="utf-8") as archive:
        for path, data in contents.items():
            entry = tarfile.TarInfo(f"{name}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), mtime=0)
