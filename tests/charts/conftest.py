import pytest

from tests.sources.conftest import home, new_site, only_loopback, pauses, site

__all__ = ["home", "new_site", "only_loopback", "pauses", "site"]


@pytest.fixture(autouse=True)
def own_folders(empty_folder, home, monkeypatch):
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / ".cache"))


@pytest.fixture
def helm(command):
    """Run a helm command that must succeed with nothing on standard error."""

    def run(*arguments):
        status, output, errors = command("helm", *arguments)
        assert (status, errors) == (0, "")
        return output

    return run


@pytest.fixture
def refusal(command):
    """Run a helm command that must fail, and return its message."""

    def run(*arguments):
        status, output, errors = command("helm", *arguments)
        assert (status, output) == (1, "")
        assert errors.startswith("Error: ")
        return errors

    return run
