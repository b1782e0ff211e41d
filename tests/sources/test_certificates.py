import os

import certifi
import pytest

from pykustomize.errors import DownloadError
from tests.platforms import IS_WINDOWS, not_on_windows
from tests.sources.samples import Certificate, write_files

DAMAGED = "# Société\n-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"


@pytest.fixture
def chain(tmp_path):
    root = Certificate(tmp_path / "root")
    intermediate = Certificate(tmp_path / "intermediate", root)
    server = Certificate(tmp_path / "server", intermediate, is_ca=False)
    return {"root": root, "intermediate": intermediate, "server": server}


@pytest.fixture
def is_trusted(chain, new_site, downloads):
    """Says whether a server that sends only its own certificate is trusted."""
    site = new_site(chain["server"].server_context())
    site.routes["/a"] = b"x"

    def check(host="registry.test"):
        try:
            return downloads().file(f"https://{host}:{site.port}/a") == b"x"
        except DownloadError as error:
            assert "not trusted" in str(error) and "SSL_CERT_FILE" in str(error)
            return False

    return check


@pytest.fixture
def ca(chain):
    return chain["intermediate"].file.read_text()


@pytest.mark.parametrize("named", ["intermediate", "server"])
def test_a_trusted_certificate_need_not_be_a_root(chain, is_trusted, monkeypatch, named):
    assert not is_trusted()
    monkeypatch.setenv("SSL_CERT_FILE", str(chain[named].file))
    assert is_trusted()
    assert not is_trusted("other.test")


def test_folders_with_plain_file_names(ca, is_trusted, home, monkeypatch):
    files = {
        "README": "none",
        "sub/x": "",
        "ours.crt": DAMAGED + ca.replace("\n", "\r\n"),
    }
    write_files(home / "[cas]", files)
    monkeypatch.setenv("SSL_CERT_DIR", f"{home / 'absent'}{os.pathsep}{home / '[cas]'}")
    assert is_trusted()


@not_on_windows("Windows keeps its CAs in no folder")
def test_it_takes_both_variables_to_shut_out_the_system(
    chain, ca, is_trusted, system_cas, home, monkeypatch
):
    write_files(system_cas, {"ours.pem": ca})
    monkeypatch.setenv("SSL_CERT_FILE", str(Certificate(home / "other").file))
    assert is_trusted()
    monkeypatch.setenv("SSL_CERT_DIR", str(home / "other"))
    assert not is_trusted()


def test_certifi_stands_in_where_the_system_has_no_cas(ca, is_trusted, system_cas, home):
    write_files(home, {certifi.where(): ca})
    assert is_trusted()
    Certificate(system_cas)
    assert is_trusted() == IS_WINDOWS
