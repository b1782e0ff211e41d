"""The flags that say where a chart is and how to reach it, and the session that gets it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from pykustomize.cli.arguments import Arguments, Flag
from pykustomize.cli.build_flags import from_environment
from pykustomize.cli.helm.flags import accepted
from pykustomize.errors import BuildError
from pykustomize.helm import Chart
from pykustomize.helm.loader import LocalChart
from pykustomize.helm.references import ChartReference
from pykustomize.kustomize.session import Session
from pykustomize.options import checked_options
from pykustomize.sources.charts.request import Access
from pykustomize.sources.files.tree import Disk
from pykustomize.sources.workspace import Workspace

LOGIN_FLAGS = (
    Flag("username", "NAME", "the login for the repository or registry"),
    Flag("password", "TEXT", "its password"),
    Flag("ca-file", "FILE", "trust the certificate authorities in this file"),
    Flag("cert-file", "FILE", "a client certificate"),
    Flag("key-file", "FILE", "its key"),
    Flag("insecure-skip-tls-verify", help="do not check the server's certificate"),
)
PASS_CREDENTIALS = Flag("pass-credentials", help="also show the login to other hosts in the index")
DOWNLOAD_FLAGS = (
    *LOGIN_FLAGS,
    Flag("plain-http", help="reach a registry without TLS"),
    Flag("verify", needs="a keyring"),
    *accepted(with_values="keyring"),
)
CHART_FLAGS = (
    Flag("repo", "URL", "the repository that has the chart"),
    Flag("version", "RANGE", "the version, or range of versions, to download"),
    Flag("devel", help="also consider versions that are not released"),
    *DOWNLOAD_FLAGS,
    PASS_CREDENTIALS,
)


@contextmanager
def new_workspace() -> Iterator[Workspace]:
    # Helm never checks an archive against the digest in a repository's index.
    options = checked_options(from_environment() | {"ignore_index_digest": True})
    with closing(Session.start(options)) as session:
        # Commands write files and then read them, so the disk must not be remembered.
        loader = session._replace(tree=Disk()).new_loader()
        with session.new_build(loader):
            yield loader.workspace


def access_of(given: Arguments) -> Access:
    return Access(
        username=given.text("username"),
        password=given.text("password"),
        pass_credentials=given.is_on("pass-credentials"),
        ca_file=given.text("ca-file"),
        cert_file=given.text("cert-file"),
        key_file=given.text("key-file"),
        insecure_skip_tls_verify=given.is_on("insecure-skip-tls-verify"),
        plain_http=given.is_on("plain-http"),
        repository_config=given.text("repository-config"),
        registry_config=given.text("registry-config"),
    )


def reference_to(name: str, given: Arguments) -> ChartReference:
    return ChartReference(
        name.strip(),
        given.text("repo"),
        given.text("version").strip(),
        given.is_on("devel"),
        access_of(given),
        given.text("repository-cache"),
    )


def load(name: str, given: Arguments, workspace: Workspace) -> Chart:
    reference = reference_to(name, given)
    path = reference.local_path(workspace)
    return load_local(path, workspace) if path else reference.download(workspace)


def load_local(path: str, workspace: Workspace) -> Chart:
    """As in Helm, the chart's links may lead anywhere."""
    return LocalChart(path, None).load(workspace)


def charts_in(folder: str, workspace: Workspace) -> dict[str, Chart | None]:
    """Load each folder and archive in a `charts/` folder. One that is no chart gives None."""
    charts: dict[str, Chart | None] = {}
    for name in workspace.files.names_in(folder):
        path = os.path.join(folder, name)
        if name.endswith(".tgz") or workspace.files.is_folder(path):
            charts[name] = None
            with suppress(BuildError):
                charts[name] = load_local(path, workspace)
    return charts
