"""What a build reports beside its resources."""

from typing import NamedTuple

from pykustomize.records import Place


class Release(NamedTuple):
    """A chart that the build rendered, or a Flux HelmRelease in it. Read the fields by name."""

    kind: str
    name: str
    chart: str | None
    version: str | None
    namespace: str | None
    target_namespace: str | None


class Finding(NamedTuple):
    """A likely mistake in a build that succeeded. Read the fields by name."""

    rule: str
    object: str
    field: str
    file: str
    line: int | None
    message: str
    advice: str


class IdleSetting(NamedTuple):
    rule: str
    subject: str
    place: Place
    message: str
    advice: str


class Notes:
    """Collects the reports of one build."""

    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}
        self.releases: list[Release] = []
        self.idle_settings: list[IdleSetting] = []
        self.used_settings: list[Place] = []
        """A shared base may do nothing in one place and something in another."""

    def warn(self, message: str) -> None:
        self.warnings[message] = None
