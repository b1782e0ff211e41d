"""Chart.lock, whose digest ties it to the dependencies that Chart.yaml declares."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from pykustomize import yaml
from pykustomize.helm.chart import Chart
from pykustomize.helm.dependencies import Dependency
from pykustomize.helm.metadata import as_written
from pykustomize.sources.digests import digest_of


def is_in_sync(chart: Chart, declared: list[Dependency]) -> bool:
    """`declared` are the chart's dependencies, with URLs in place of the names of repositories."""
    lock = chart.lock or {}
    digests = [_digest([_hashed(declared), _hashed(lock["Dependencies"])])]
    if chart.metadata["APIVersion"] == "v1":
        # As Helm 2 made it.
        digests.append(_digest({"dependencies": _hashed(chart.metadata["Dependencies"])}))
    return lock["Digest"] in digests


def new_lock(chart: Chart, declared: list[Dependency], saved: list[Dependency]) -> str | None:
    """Return the text of the lock file, or None if the chart's own says the same."""
    entries = _hashed([{f: each[f] for f in ("Name", "Version", "Repository")} for each in saved])
    digest = _digest([_hashed(declared), entries])
    if chart.lock and chart.lock["Digest"] == digest:
        return None
    now = datetime.now().astimezone().isoformat()
    return yaml.write({"dependencies": entries, "digest": digest, "generated": now})


def _hashed(dependencies: list[Dependency] | None) -> list[dict[str, Any]] | None:
    """Go writes a record's fields in their order, and the keys of any other mapping sorted."""
    if dependencies is None:
        return None
    records = list(map(as_written, dependencies))
    for record in records:
        if imports := record.get("import-values"):
            record["import-values"] = yaml.read_json(yaml.write_json(imports))
    return records


def _digest(tree: Any) -> str:
    return digest_of(yaml.write_json(tree, sort_keys=False).encode())
