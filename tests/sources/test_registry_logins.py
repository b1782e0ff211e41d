import json
import os

import pytest

from pykustomize import limits
from pykustomize.errors import BuildError
from pykustomize.sources.charts.helm_config import with_config_files
from pykustomize.sources.charts.request import Access
from pykustomize.sources.http import credentials
from pykustomize.sources.http.credentials import DOCKER_HUB, RegistryLogin
from tests.sources.samples import PASSWORD, stored_login, write_files, write_script
from tests.sources.servers import basic

HOST = "registry.test:5000"
DOCKER = ".docker/config.json"
LOGIN = RegistryLogin(basic(f"me:{PASSWORD}"))
ANSWER = json.dumps({"Username": "me", "Secret": PASSWORD})


def registry_login(host, config_home):
    """Return the first login that is stored."""
    ways = credentials.registry_logins(host, with_config_files(Access(), config_home))
    return next(filter(None, (find() for find in ways)), RegistryLogin())


@pytest.fixture
def helper(home, monkeypatch):
    """Installs the credential helper `test`, as a shell script."""
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    return lambda body: write_script(home / "bin", "docker-credential-test", body)


@pytest.mark.parametrize(
    ("variable", "value", "file"),
    [
        ("UNUSED", "", ".config/helm/registry/config.json"),
        ("UNUSED", "", DOCKER),
        ("HELM_CONFIG_HOME", "helm", "helm/registry/config.json"),
        ("HELM_REGISTRY_CONFIG", "own.json", "own.json"),
        ("DOCKER_CONFIG", "docker", "docker/config.json"),
    ],
)
def test_where_logins_are_found(home, monkeypatch, variable, value, file):
    monkeypatch.setenv(variable, str(home / value))
    write_files(home, {file: stored_login(HOST)})
    assert registry_login(HOST, "") == LOGIN


def test_config_home_comes_first_and_docker_last(home):
    write_files(home, {"given/registry/config.json": stored_login(HOST, "given")})
    write_files(home, {DOCKER: stored_login(HOST)})
    assert registry_login(HOST, str(home / "given")).basic == basic("me:given")
    assert registry_login(HOST, str(home / "empty")) == LOGIN


@pytest.mark.parametrize(
    ("config", "login"),
    [
        (stored_login(f"https://{HOST}/v1/"), LOGIN),
        ("\ufeff" + json.dumps(stored_login(HOST), indent=1).replace("\n", "\r\n"), LOGIN),
        ({"auths": {HOST: {"username": "me", "password": PASSWORD}}}, LOGIN),
        ({"auths": {HOST: {"registrytoken": "t"}}}, RegistryLogin(registry_token="t")),
        (stored_login("registry.test"), RegistryLogin()),
        (stored_login(f"{HOST}0"), RegistryLogin()),
        ({"credHelpers": {"other.test": "absent"}, "auths": None}, RegistryLogin()),
        ("\n", RegistryLogin()),
    ],
)
def test_forms_of_a_config(home, config, login):
    write_files(home, {DOCKER: config})
    assert registry_login(HOST, "") == login


def test_docker_hub_is_stored_under_its_old_name(home):
    write_files(home, {DOCKER: stored_login("https://index.docker.io/v1/")})
    assert registry_login(DOCKER_HUB, "") == LOGIN


@pytest.mark.parametrize(
    "config", [{"credsStore": "test"}, {"credsStore": "absent", "credHelpers": {HOST: "test"}}]
)
@pytest.mark.parametrize(
    ("script", "login"),
    [
        (f"[ \"$1 $(cat)\" = 'get {HOST}' ] && echo '{ANSWER}'", LOGIN),
        ("""echo '{"Username": "<token>", "Secret": "t"}'""", RegistryLogin(identity_token="t")),
        ("echo credentials not found in native keychain; exit 1", RegistryLogin()),
    ],
)
def test_credential_helpers(home, helper, config, script, login):
    helper(script)
    write_files(home, {DOCKER: config})
    assert registry_login(HOST, "") == login


@pytest.mark.parametrize(
    ("config", "script", "message"),
    [
        (f'{{"auths":\n{PASSWORD}', "", "config.json:2: is not valid JSON"),
        ({"auths": [PASSWORD]}, "", "not a valid file of registry credentials"),
        ({"auths": {HOST: {"auth": f"é{PASSWORD}"}}}, "", "not a valid file"),
        ({"credsStore": "../test"}, "", "not the name of a credential helper"),
        ({"credsStore": "absent"}, "", "docker-credential-absent is needed, but is not on PATH"),
        ({"credsStore": "test"}, f"echo '{ANSWER}'; echo '{ANSWER}' >&2; exit 3", r"status 3\)$"),
        ({"credsStore": "test"}, "echo Expired; echo Log in >&2; exit 1", ": Expired; Log in$"),
        ({"credsStore": "test"}, f"echo {PASSWORD}", "not a JSON object"),
    ],
)
def test_faults_are_named_and_nothing_is_quoted(home, helper, config, script, message):
    helper(script)
    write_files(home, {DOCKER: config})
    with pytest.raises(BuildError, match=message) as caught:
        registry_login(HOST, "")
    assert PASSWORD not in str(caught.value)


def test_a_helper_that_hangs_is_ended(home, helper, monkeypatch):
    monkeypatch.setattr(limits, "CREDENTIAL_HELPER_SECONDS", 0.05)
    helper("exec sleep 30")
    write_files(home, {DOCKER: {"credsStore": "test"}})
    with pytest.raises(BuildError, match="did not answer in time"):
        registry_login(HOST, "")
