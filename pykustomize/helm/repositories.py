"""Helm's own files about repositories: their list, and the indexes that `helm repo` saves."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pykustomize import yaml
from pykustomize.sources.charts.helm_config import (
    ChartRepository,
    helm_home,
    read_if_present,
    read_repositories,
    with_config_files,
)
from pykustomize.sources.charts.index import ChartIndex
from pykustomize.sources.charts.request import Access
from pykustomize.sources.files.output import wait_for_lock, write_atomically, write_below
from pykustomize.sources.files.paths import display_path


@contextmanager
def changing_repositories(access: Access) -> Iterator[dict[str, ChartRepository]]:
    """Give the repositories by name, and write the list back if the block changes it."""
    path = os.path.abspath(with_config_files(access).repository_config)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    # Scripts add several repositories at once. Helm locks this same file.
    with open(os.path.splitext(path)[0] + ".lock", "ab") as lock:
        wait_for_lock(lock.fileno())
        before = {repository.name: repository for repository in read_repositories(access)}
        repositories = dict(before)
        yield repositories
        if repositories != before:
            _write_repositories(path, list(repositories.values()))


def _write_repositories(path: str, repositories: list[ChartRepository]) -> None:
    entries = [
        {
            "name": name,
            "url": url,
            "username": access.username,
            "password": access.password,
            "pass_credentials_all": access.pass_credentials,
            "caFile": access.ca_file,
            "certFile": access.cert_file,
            "keyFile": access.key_file,
            "insecure_skip_tls_verify": access.insecure_skip_tls_verify,
        }
        for name, url, access in repositories
    ]
    config = {"apiVersion": "", "generated": "0001-01-01T00:00:00Z", "repositories": entries}
    # The file holds passwords, so a new one is its owner's alone.
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    write_atomically(path, yaml.write(config).encode())


def save_index(name: str, data: bytes, repository_cache: str) -> None:
    write_below(*os.path.split(_index_path(name, repository_cache)), data)


def forget_index(name: str, repository_cache: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(_index_path(name, repository_cache))


def saved_index(name: str, repository_cache: str) -> ChartIndex | None:
    path = _index_path(name, repository_cache)
    data = read_if_present(path)
    return ChartIndex(data, display_path(path)) if data else None


def _index_path(name: str, repository_cache: str) -> str:
    folder = repository_cache or os.environ.get("HELM_REPOSITORY_CACHE")
    return os.path.join(
        folder or os.path.join(helm_home("CACHE"), "repository"), f"{name}-index.yaml"
    )
