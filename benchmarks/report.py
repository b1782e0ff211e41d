"""The results, as a table and as JSON."""

import json
import os
import platform
from statistics import median
from typing import NamedTuple

from workloads import WORKLOADS

RATIOS = ("time_ratio", "memory_ratio", "library_ratio")


class Row(NamedTuple):
    """Medians over the rounds. If kustomize did not finish, its figures are lower bounds."""

    name: str
    resources: int
    kustomize_finished: bool
    kustomize_seconds: float
    kustomize_megabytes: float
    seconds: float
    megabytes: float
    library_seconds: float

    def with_ratios(self):
        return self._asdict() | {
            "time_ratio": self.seconds / self.kustomize_seconds,
            "memory_ratio": self.megabytes / self.kustomize_megabytes,
            "library_ratio": self.library_seconds / self.kustomize_seconds,
        }


def folder_medians(rows):
    folders = [row.with_ratios() for row in rows if row.name not in WORKLOADS]
    keys = ("kustomize_seconds", "seconds", "library_seconds", *RATIOS)
    return {key: median(row[key] for row in folders) for key in keys} if folders else {}


def table(rows):
    lines = [
        "| Tree | Resources | kustomize | pykustomize | Ratio | kustomize MB | pykustomize MB "
        "| Ratio | `build()` | Ratio |",
        "| --- |" + " ---: |" * 9,
    ]
    for row in rows:
        time, memory, library = (row.with_ratios()[key] for key in RATIOS)
        over, under = ("", "") if row.kustomize_finished else ("> ", "< ")
        cells = [
            row.name,
            f"{row.resources:,}",
            f"{over}{row.kustomize_seconds:.3g} s",
            f"{row.seconds:.3g} s",
            f"{under}{time:.2g}",
            f"{over}{row.kustomize_megabytes:.0f}",
            f"{row.megabytes:.0f}",
            f"{under}{memory:.2g}",
            f"{row.library_seconds:.2g} s",
            f"{under}{library:.2g}",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    if medians := folder_medians(rows):
        figures = ", ".join(
            f"{key.replace('_', ' ')} {value:.3g}" for key, value in medians.items()
        )
        lines += ["", f"Medians over the folders: {figures}"]
    return lines


def as_json(rows):
    machine = {
        "system": f"{platform.system()} {platform.machine()}",
        "cores": os.cpu_count(),
        "python": platform.python_version(),
    }
    results = [row.with_ratios() for row in rows]
    document = {"machine": machine, "trees": results, "folder_medians": folder_medians(rows)}
    return json.dumps(document, indent=2) + "\n"
