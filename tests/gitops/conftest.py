from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def working_tree(empty_folder):
    """The working directory looks like the top of a git repository."""
    Path(".git").mkdir()
