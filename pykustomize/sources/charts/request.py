"""Which chart to download, and how to reach its server. Cheap to import."""

from __future__ import annotations

from typing import NamedTuple

from pykustomize.sources.charts.versions import is_exact
from pykustomize.sources.urls import display_url


class Access(NamedTuple):
    """Helm's flags for logins, TLS and config files. What is left empty comes from Helm's files."""

    username: str = ""
    password: str = ""
    # Also show the login to another host, if the repository's index puts the archive there.
    pass_credentials: bool = False
    ca_file: str = ""
    cert_file: str = ""
    key_file: str = ""
    insecure_skip_tls_verify: bool = False
    plain_http: bool = False
    repository_config: str = ""
    registry_config: str = ""

    def __repr__(self) -> str:
        return "Access(...)"


class ChartRequest(NamedTuple):
    """A chart in a repository or a registry. `repo` may hold a password: messages use `str()`."""

    repo: str
    name: str
    version: str = ""
    devel: bool = False
    # `helmGlobals.configHome`: a folder that takes the place of Helm's own.
    config_home: str = ""
    access: Access = Access()

    @property
    def wanted(self) -> str:
        """The version or range to look for. Empty means the newest stable version."""
        return self.version or (">0.0.0-0" if self.devel else "")

    @property
    def is_pinned(self) -> bool:
        return is_exact(self.version) or "@sha" in self.name

    def __str__(self) -> str:
        chart = f"{self.name} {self.version}".rstrip()
        return f"chart {chart} from {display_url(self.repo)}"

    def __repr__(self) -> str:
        return f"<{self}>"


class FetchedChart(NamedTuple):
    # The version that the request came to. Empty if only the archive's Chart.yaml can tell.
    version: str
    archive: bytes
    # The index gives another digest, and the user chose to ignore that.
    has_stale_digest: bool = False
