"""What `build` and `render_chart` return."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pykustomize import yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.records import plain_tree
from pykustomize.base.reports import joined_warnings
from pykustomize.base.wording import counted
from pykustomize.commands.building import Remarks
from pykustomize.errors import BuildError, InputError, ResourceError
from pykustomize.kube.resource import ResourceId, to_yaml
from pykustomize.kustomize.run import Built

if TYPE_CHECKING:
    from pykustomize.commands.releases import Release


class Result:
    """A finished build. `build`, `render_chart` and a `Builder` make it.

    Attributes:
        warnings: What the command would print as warnings.
        debug: With `helm_debug`, a line on how each chart was rendered.
        failures: With `follow` and `keep_going`, the error of each followed object that failed.
    """

    def __init__(self, built: Built, remarks: Remarks) -> None:
        self._built = built
        self._handed_out: dict[int, tuple[dict[str, Any], Place]] = {}
        self.warnings: list[str] = joined_warnings(remarks.warnings)
        self.debug: list[str] = remarks.debug_lines
        self.failures: list[BuildError] = list(built.failures)

    def __repr__(self) -> str:
        resources = counted(len(self._built.resources), "resource")
        return f"<Result: {resources}, {counted(len(self.warnings), 'warning')}>"

    @lazy
    def resources(self) -> list[dict[str, Any]]:
        """The objects in output order, as plain dicts with plain values."""
        pairs = [(yaml.to_plain(r.body), r.place) for r in self._built.resources]
        self._handed_out |= {id(pair[0]): pair for pair in pairs}
        return [body for body, _ in pairs]

    @lazy
    def releases(self) -> list[Release]:
        """The charts that were rendered, then the Flux HelmRelease objects."""
        from pykustomize.commands.releases import list_releases

        return list_releases(self._built)

    @lazy
    def files_read(self) -> list[str]:
        """The absolute path of each local file that was read, for watchers and caches."""
        return self._built.reads.files()

    @lazy
    def folders_read(self) -> list[str]:
        """The local folders in which a new or deleted file could change the result."""
        return list(filter(os.path.isdir, self._built.reads.folders()))

    def to_yaml(self) -> str:
        """Return the command's output. Changes that you made to `resources` show in it."""
        if "resources" in vars(self):
            place = Place("<resources>")
            return "---\n".join(yaml.write(plain_tree(body, place)) for body in self.resources)
        return to_yaml(self._built.resources)

    def origin(self, resource: Mapping[str, Any]) -> str:
        """Return the file that a resource comes from, as all output spells it.

        That is the template for a chart's resource, and the kustomization for a generated one.

        Args:
            resource: One of `resources`, or a copy of one.

        Raises:
            ResourceError: The build has no such resource.
        """
        return self._place_of(resource).file

    def line(self, resource: Mapping[str, Any]) -> int | None:
        """Return the line where a resource, or its generator, starts in the file of `origin`.

        It is None for a chart's resource, and where there is no file.

        Args:
            resource: One of `resources`, or a copy of one.

        Raises:
            ResourceError: The build has no such resource.
        """
        return self._place_of(resource).line

    def _place_of(self, resource: Mapping[str, Any]) -> Place:
        if id(resource) in self._handed_out:
            return self._handed_out[id(resource)][1]
        if not isinstance(resource, Mapping):
            raise InputError(f"a resource must be a mapping, not {type(resource).__name__}")
        id_ = ResourceId.of(dict(resource))
        if id_ not in self._places_by_identity:
            raise ResourceError(f"{id_} is not in this build")
        return self._places_by_identity[id_]

    @lazy
    def _places_by_identity(self) -> dict[ResourceId, Place]:
        return {ResourceId.of(yaml.to_plain(r.body)): r.place for r in self._built.resources}
