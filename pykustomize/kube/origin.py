"""Where a resource or a transformer came from, as `buildMetadata` annotations state it."""

import posixpath
from collections.abc import Iterable
from typing import Self

from pykustomize import yaml
from pykustomize.base.tuples import NamedTuple

ORIGIN_KEY = "config.kubernetes.io/origin"
TRANSFORMATIONS_KEY = "alpha.config.kubernetes.io/transformations"


class Origin(NamedTuple):
    path: str = ""
    repo: str = ""
    ref: str = ""
    configured_by: tuple[str, ...] = ()
    """The apiVersion, kind, name and namespace of the generator or transformer in that file."""

    def below(self, reference: str) -> Self:
        joined = f"{self.path}/{reference}" if self.path else reference
        return self._replace(path=posixpath.normpath(joined))

    def by(self, api_version: str, kind: str, name: str = "", namespace: str = "") -> Self:
        return self._replace(configured_by=(api_version, kind, name, namespace))

    def to_yaml(self) -> str:
        if not self.configured_by:
            return _lines({"path": self.path, "repo": self.repo, "ref": self.ref})
        keys = ("apiVersion", "kind", "name", "namespace")
        return (
            _lines({"repo": self.repo, "ref": self.ref, "configuredIn": self.path})
            + "configuredBy:\n"
            + _lines(dict(zip(keys, self.configured_by, strict=True)), "  ")
        )


def list_to_yaml(origins: Iterable[Origin]) -> str:
    return "".join("- " + o.to_yaml().rstrip("\n").replace("\n", "\n  ") + "\n" for o in origins)


def _lines(fields: dict[str, str], indent: str = "") -> str:
    return "".join(indent + yaml.write_pretty({key: text}) for key, text in fields.items() if text)
