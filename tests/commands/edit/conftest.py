import shlex

import pytest

from tests.commands.edit.support import run_edit


@pytest.fixture
def file(tmp_path, monkeypatch):
    """The kustomization of a working directory that holds a few other files."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base").mkdir()
    for name in "a.yaml", "b.yaml", ".hidden.yaml", "base/c.yaml":
        (tmp_path / name).write_text("kind: Service\nmetadata: {name: web}\n")
    return tmp_path / "kustomization.yaml"


@pytest.fixture
def edit(file):
    """Run a command on some text, and return the text that it leaves."""

    def run(text, command):
        file.write_bytes(text.encode())
        assert run_edit(shlex.split(command)) == 0
        return file.read_bytes().decode()

    return run
