import json
import ssl
from contextlib import suppress
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from pykustomize.errors import ChartError
from tests.go.template.support import render

NAMES = '"web" (list "192.0.2.1" "2001:db8::1") (list "web.prod.svc" "*.web.example") 30'


def generate(source):
    return json.loads(render(source))


@pytest.fixture(scope="module")
def signed():
    return generate(
        '{{ $ca := genCA "ca" 365 }}{{ list $ca (genSignedCert ' + NAMES + " $ca) | toJson }}"
    )


@pytest.fixture
def connect(tmp_path):
    """Shake hands in memory, so that OpenSSL judges the chain, the key and the name."""

    def shake_hands(trusted, served, name):
        (tmp_path / "server.pem").write_text(served["Cert"] + served["Key"])
        server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server_context.load_cert_chain(tmp_path / "server.pem")
        client_context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        client_context.load_verify_locations(cadata=trusted["Cert"])
        up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
        client = client_context.wrap_bio(down, up, server_hostname=name)
        server = server_context.wrap_bio(up, down, server_side=True)
        for side in [client, server] * 3:
            with suppress(ssl.SSLWantReadError):
                side.do_handshake()
        return client.getpeercert()["issuer"][0][0][1]

    return shake_hands


@pytest.mark.parametrize("name", ["web.prod.svc", "a.web.example", "192.0.2.1", "2001:db8::1"])
def test_an_authority_verifies_its_certificate(signed, connect, name):
    assert connect(*signed, name) == "ca"


@pytest.mark.parametrize("name", ["web.test.svc", "web.example", "192.0.2.2"])
def test_other_names_do_not_verify(signed, connect, name):
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        connect(*signed, name)


def test_another_authority_of_the_same_name_does_not_verify(signed, connect):
    with pytest.raises(ssl.SSLCertVerificationError):
        connect(generate('{{ genCA "ca" 365 | toJson }}'), signed[1], "web.prod.svc")


def test_lifetimes_and_roles(signed):
    for pair, days, is_authority in zip(signed, (365, 30), (True, False), strict=True):
        certificate = x509.load_pem_x509_certificate(pair["Cert"].encode())
        constraints = certificate.extensions.get_extension_for_class(x509.BasicConstraints)
        assert certificate.not_valid_after_utc - certificate.not_valid_before_utc == timedelta(days)
        assert constraints.value.ca is is_authority
        assert pair["Key"].startswith("-----BEGIN RSA PRIVATE KEY-----\n")


def test_a_self_signed_certificate_verifies_itself(connect):
    pair = generate("{{ genSelfSignedCert " + NAMES + " | toJson }}")
    assert connect(pair, pair, "web.prod.svc") == "web"


@pytest.mark.parametrize("kind", ["ecdsa", "ed25519"])
def test_given_keys_are_used(connect, kind):
    key, authority, leaf, own = generate(
        '{{ $key := genPrivateKey "' + kind + '" }}'
        '{{ $ca := genCAWithKey "ca" 1 (genPrivateKey "' + kind + '") }}'
        "{{ $leaf := genSignedCertWithKey " + NAMES + " $ca $key }}"
        "{{ list $key $ca $leaf (genSelfSignedCertWithKey " + NAMES + " $key) | toJson }}"
    )
    assert leaf["Key"] == own["Key"] == key
    assert connect(authority, leaf, "web.prod.svc") == "ca"
    assert connect(own, own, "web.prod.svc") == "web"


def test_an_authority_from_values_signs(signed, connect):
    source = "{{ buildCustomCert (b64enc .Cert) (b64enc .Key) | genSignedCert " + NAMES
    leaf = json.loads(render(source + " | toJson }}", signed[0]))
    assert connect(signed[0], leaf, "web.prod.svc") == "ca"
    with pytest.raises(ChartError, match="does not belong"):
        render(source + " }}", signed[0] | {"Key": leaf["Key"]})


@pytest.mark.filterwarnings("ignore:Attribute's length")
def test_a_common_name_may_be_longer_than_the_standard_allows(connect):
    pair = generate('{{ genSelfSignedCert (repeat 90 "a") nil (list "web") 1 | toJson }}')
    assert connect(pair, pair, "web") == "a" * 90


def test_an_rsa_key_has_the_size_that_sprig_gives_it():
    assert load_pem_private_key(render('{{ genPrivateKey "rsa" }}').encode(), None).key_size == 4096


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ('genSelfSignedCert "a" (list "web") nil 1', "IP address"),
        ('genSelfSignedCert "a" nil (list 1) 1', "DNS name"),
        ('genSelfSignedCert "a" nil (list "é") 1', "DNS name"),
        ('genCAWithKey "a" 1 "text"', "private key in PEM form"),
        ('buildCustomCert "?" ""', "certificate is not base64"),
        ('buildCustomCert "" ""', "not an X.509 certificate"),
        ('genSignedCert "a" nil nil 1 (dict)', "expected sprig.certificate"),
    ],
)
def test_bad_input_is_an_error(action, cause):
    with pytest.raises(ChartError, match=cause):
        render("{{ " + action + " }}")
