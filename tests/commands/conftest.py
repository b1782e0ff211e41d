import os
import subprocess

import pytest

from tests.platforms import require_git
from tests.support import write


class Repository:
    """A git repository in the working directory."""

    def git(self, *arguments):
        return subprocess.check_output(["git", *arguments], text=True).strip()

    def commit(self, files=None):
        write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=change")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(empty_folder, monkeypatch):
    require_git()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    (empty_folder / "repository").mkdir()
    monkeypatch.chdir(empty_folder / "repository")
    made = Repository()
    made.git("init", "--quiet", "--initial-branch=main")
    return made
