"""An API server of one version, with the CRDs at hand."""

from __future__ import annotations

from collections.abc import Iterable

from pykustomize.cluster.faults import Fault
from pykustomize.cluster.structure import Schema
from pykustomize.kube.fields import Tree


class Cluster:
    def __init__(self, version: str | None = None, crds: Iterable[Tree] = ()) -> None:
        """`version` is such as `1.34`, and by default the newest. Of two CRDs, the first counts."""
        self.version = version
        self._crds = list(crds)

    def schema_of(self, api_version: str, kind: str) -> Schema | None:
        """A quantity has `format: quantity`. `default` is there where OpenAPI states one."""
        return None

    def knows(self, api_version: str, kind: str) -> bool:
        """Say whether `faults` looks at more than the metadata of such an object."""
        return self.schema_of(api_version, kind) is not None

    def faults(self, body: Tree) -> list[Fault]:
        return []
