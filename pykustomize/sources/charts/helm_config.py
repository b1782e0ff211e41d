"""Finds Helm's config files, and reads its repositories.yaml. No message quotes what they hold."""

from __future__ import annotations

import os
import sys
from typing import Any, Literal, NamedTuple

from pykustomize import yaml
from pykustomize.errors import InputError
from pykustomize.sources.charts.request import Access
from pykustomize.sources.files.paths import display_path
from pykustomize.sources.files.view import Files
from pykustomize.yaml import text_at

_HOMES = {"CONFIG": ("Preferences", "APPDATA", ".config"), "CACHE": ("Caches", "TEMP", ".cache")}


class ChartRepository(NamedTuple):
    """What `helm repo add` stored. `url` may hold a password."""

    name: str
    url: str
    access: Access


def with_config_files(access: Access, config_home: str = "") -> Access:
    """Fill in the paths of Helm's two files where no flag gave them, as Helm does."""
    folder = config_home or helm_home("CONFIG")
    return access._replace(
        repository_config=access.repository_config
        or os.environ.get("HELM_REPOSITORY_CONFIG")
        or os.path.join(folder, "repositories.yaml"),
        registry_config=access.registry_config
        or os.environ.get("HELM_REGISTRY_CONFIG")
        or os.path.join(folder, "registry", "config.json"),
    )


def read_repositories(access: Access, config_home: str = "") -> list[ChartRepository]:
    """Return the entries of repositories.yaml in their order; none if there is no such file."""
    path = with_config_files(access, config_home).repository_config
    data = read_if_present(path)
    file = display_path(path)
    try:
        # This dialect keeps a password such as 0123 as it is written.
        config = yaml.read(yaml.decode(data, file), yaml.RESOURCE, file)
    except InputError as error:
        raise InputError("is not valid YAML", file, error.line) from None
    entries = config.get("repositories") if isinstance(config, dict) else config
    if yaml.is_null(entries):
        return []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError("should hold a list of maps under `repositories`", file)
    return [_repository(entry) for entry in entries]


def read_if_present(path: str) -> bytes:
    return Files().read_bytes(os.path.abspath(path)) if os.path.isfile(path) else b""


def _repository(entry: dict[str, Any]) -> ChartRepository:
    access = Access(
        username=text_at(entry, "username"),
        password=text_at(entry, "password"),
        pass_credentials=entry.get("pass_credentials_all") is True,
        ca_file=text_at(entry, "caFile"),
        cert_file=text_at(entry, "certFile"),
        key_file=text_at(entry, "keyFile"),
        insecure_skip_tls_verify=entry.get("insecure_skip_tls_verify") is True,
    )
    return ChartRepository(text_at(entry, "name"), text_at(entry, "url"), access)


def helm_home(kind: Literal["CONFIG", "CACHE"]) -> str:
    """Return the folder of Helm's config files, or of its cache."""
    on_macos, on_windows, elsewhere = _HOMES[kind]
    home = os.path.expanduser("~")
    usual = {
        "darwin": os.path.join(home, "Library", on_macos),
        "win32": os.environ.get(on_windows, ""),
    }.get(sys.platform, os.path.join(home, elsewhere))
    shared = os.environ.get(f"XDG_{kind}_HOME") or usual
    return os.environ.get(f"HELM_{kind}_HOME") or os.path.join(shared, "helm")
