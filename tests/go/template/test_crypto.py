import sys

import bcrypt
import pytest

from pykustomize.errors import ChartError, LimitError
from tests.go.template.support import render


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('sha1sum "é"', "bf15be717ac1b080b4f1c456692825891ff5073d"),
        (r'sha256sum "é\xff" | trunc 32', "e6c36aed9f5fabb910f32716a3a20245"),
        ('sha512sum "" | trunc 32', "cf83e1357eefb8bdf1542850d66d8007"),
        ('adler32sum "é"', "36766061"),
        ('derivePassword 1 "long" "pass" "user" "example.com"', "NumuTame1^Fuxi"),
        ('derivePassword 2 "maximum" "é" "user" "example.com"', "ncfEuWLnOR!eth1Ej!1?"),
        ('derivePassword 1 "pin" "pass" "user" "example.com"', "1434"),
        ('derivePassword 1 "medium" "pass" "u" "s"', "VaxCes5:"),
        ('derivePassword 1 "basic" "pass" "u" "s"', "Kkm9Vvu5"),
        ('derivePassword 1 "short" "pass" "u" "s"', "Vax9"),
        ('derivePassword 1 "other" "pass" "u" "s"', "cannot find password template other"),
        ('htpasswd "a:b" "pass"', "invalid username: a:b"),
        ('bcrypt (repeat 73 "a") | trunc 36', "failed to encrypt string with bcrypt"),
        ('genPrivateKey "other"', "Unknown type other"),
        ('encryptAES "key" ""', ""),
    ],
)
def test_results_are_those_of_helm(action, expected):
    assert render("{{ " + action + " }}") == expected


def test_htpasswd_verifies():
    user, hashed = render('{{ htpasswd "admin" . }}', "pässword").split(":")
    assert (user, hashed[:7]) == ("admin", "$2a$10$")
    assert bcrypt.checkpw("pässword".encode(), hashed.encode())
    assert not bcrypt.checkpw(b"password", hashed.encode())


def test_what_helm_encrypted_is_decrypted():
    encrypted = "qhQh8gBEx4AP3rtBrEsT8XVT6p9SEe3cHjTBV/Ltt7E="
    assert render('{{ decryptAES "key" . }}', encrypted) == "sécret text"


@pytest.mark.parametrize("text", ["a", "0123456789abcdef", "é" * 40])
def test_encryption_differs_each_time_and_is_undone(text):
    first, second = render('{{ encryptAES "k" . }} {{ encryptAES "k" . }}', text).split()
    assert first != second
    assert render('{{ decryptAES "k" . }}', first) == text


@pytest.mark.parametrize(("text", "cause"), [("?", "not base64"), ("AAAA", "whole AES blocks")])
def test_damaged_encrypted_text(text, cause):
    with pytest.raises(ChartError, match=cause):
        render('{{ decryptAES "k" . }}', text)


@pytest.mark.parametrize(
    "action",
    [
        'bcrypt "a"',
        'htpasswd "a" "b"',
        'genCA "a" 1',
        'genSelfSignedCert "a" nil nil 1',
        'genPrivateKey "rsa"',
        'buildCustomCert "" ""',
        'encryptAES "a" "b"',
        'derivePassword 1 "pin" "a" "b" "c"',
    ],
)
def test_without_the_extra_the_error_says_what_to_install(monkeypatch, action):
    monkeypatch.setitem(sys.modules, "cryptography", None)
    monkeypatch.setitem(sys.modules, "bcrypt", None)
    with pytest.raises(ChartError, match="pip install cryptography bcrypt"):
        render("{{ " + action + " }}")


def test_a_release_may_make_only_so_many_keys():
    with pytest.raises(LimitError):
        render('{{ range until 1000 }}{{ genPrivateKey "ed25519" }}{{ end }}')
