import os

import pytest

from pykustomize import cli
from tests.platforms import IS_WINDOWS, link_or_skip


@pytest.fixture(autouse=IS_WINDOWS)
def skip_without_links(monkeypatch):
    monkeypatch.setattr(os, "symlink", link_or_skip)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(capfd):
    """Run the command in this process, and return its status, output and errors."""

    def run(*arguments):
        status = cli.run(list(map(str, arguments)))
        return status, *capfd.readouterr()

    return run
