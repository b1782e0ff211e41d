from pathlib import Path

import pytest

from tests.sources.conftest import home, new_site, only_loopback, site

__all__ = ["home", "new_site", "only_loopback", "site"]


@pytest.fixture(autouse=True)
def working_tree(empty_folder):
    """The working directory looks like the top of a git repository."""
    Path(".git").mkdir()
