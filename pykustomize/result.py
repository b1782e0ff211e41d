"""What `build` and `render_chart` return."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pykustomize import yaml
from pykustomize.engine.run import Built
from pykustomize.errors import InputError, ResourceError
from pykustomize.kube.resource import ResourceId, to_yaml
from pykustomize.lazy import lazy
from pykustomize.records import Place, plain_tree
from pykustomize.reports import Release


class Result:
    """A finished build."""

    def __init__(self, built: Built) -> None:
        self._built = built
        self._handed_out: dict[int, tuple[dict[str, Any], str]] = {}
        self.warnings: list[str] = list(built.notes.warnings)
        """What the command would print on standard error."""
        self.files_read: list[str] = built.files_read
        """The absolute path of each local file that was read."""

    @lazy
    def resources(self) -> list[dict[str, Any]]:
        """The objects, as plain dicts in output order."""
        pairs = [(yaml.to_plain(r.body), r.place.file) for r in self._built.resources]
        self._handed_out = {id(pair[0]): pair for pair in pairs}
        return [body for body, _ in pairs]

    @lazy
    def releases(self) -> list[Release]:
        """The charts that were rendered, then the Flux HelmRelease objects."""
        from pykustomize.audit.releases import list_releases

        return list_releases(self._built)

    def to_yaml(self) -> str:
        """Return the command's output. Changes made to `resources` show in it."""
        if "resources" in vars(self):
            place = Place("<resources>")
            return "---\n".join(yaml.write(plain_tree(body, place)) for body in self.resources)
        return to_yaml(self._built.resources)

    def origin(self, resource: Mapping[str, Any]) -> str:
        """Return the file or chart template of one of `resources`, or of a copy of one."""
        body, file = self._handed_out.get(id(resource), ({}, ""))
        if body is resource:
            return file
        if not isinstance(resource, Mapping):
            raise InputError(f"a resource must be a mapping, not {type(resource).__name__}")
        id_ = ResourceId.of(dict(resource))
        if id_ not in self._files_by_identity:
            raise ResourceError(f"{id_} is not in this build")
        return self._files_by_identity[id_]

    @lazy
    def _files_by_identity(self) -> dict[ResourceId, str]:
        return {ResourceId.of(yaml.to_plain(r.body)): r.place.file for r in self._built.resources}
