"""Sprig's password hashes, encryption, keys and certificates. They need the `crypto` extra."""

from __future__ import annotations

import base64
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pykustomize import limits
from pykustomize.go.steps import spend
from pykustomize.go.template.chance import leave_to_chance
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import from_bytes, to_bytes

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers import Cipher, modes

    from pykustomize.go.template.certificates import Certificate

FUNCTIONS = FunctionTable()

_AES_BLOCK = 16
_LONGEST_BCRYPT_PASSWORD = 72

# The tables of the Master Password algorithm, version 3.
_SCOPE = b"com.lyndir.masterpassword"
_PASSWORD_SHAPES = {
    "maximum": "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
    "long": """CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv
        CvccCvcvCvcvno CvcvnoCvccCvcv CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc CvcvCvcvnoCvcc
        CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv CvccCvccCvcvno CvcvnoCvccCvcc CvcvCvccnoCvcc
        CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno""",
    "medium": "CvcnoCvc CvcCvcno",
    "short": "Cvcn",
    "basic": "aaanaaan aannaaan aaannaaa",
    "pin": "nnnn",
}
_LETTERS = "AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz"
_ALPHABETS = {
    "C": "BCDFGHJKLMNPQRSTVWXYZ",
    "v": "aeiou",
    "c": "bcdfghjklmnpqrstvwxyz",
    "a": _LETTERS,
    "n": "0123456789",
    "o": "@&%?,=[]_:-+*$#!'^~;()/.",
    "x": _LETTERS + "0123456789!@#$%^&*()",
}


def _require(package: str) -> None:
    if find_spec(package) is None:
        raise EvaluationError(
            "this function needs the packages `cryptography` and `bcrypt`: "
            "run `pip install cryptography bcrypt`"
        )


def _begin_costly(package: str = "cryptography") -> None:
    _require(package)
    spend(limits.TEMPLATE_STEPS // limits.COSTLY_SECRETS)


@FUNCTIONS.define("bcrypt", "string")
def bcrypt_hash(password: str) -> str:
    """Here and below, Sprig returns some of its complaints as the result."""
    _begin_costly("bcrypt")
    import bcrypt

    data = to_bytes(password)
    if len(data) > _LONGEST_BCRYPT_PASSWORD:
        return "failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes"
    return bcrypt.hashpw(data, bcrypt.gensalt(rounds=10, prefix=b"2a")).decode()


@FUNCTIONS.define("htpasswd", "string, string")
def htpasswd(user: str, password: str) -> str:
    return f"invalid username: {user}" if ":" in user else f"{user}:{bcrypt_hash(password)}"


@FUNCTIONS.define("derivePassword", "uint32, string, string, string, string")
def derive_password(counter: int, kind: str, password: str, user: str, site: str) -> str:
    if kind not in _PASSWORD_SHAPES:
        return f"cannot find password template {kind}"
    _begin_costly()
    import hmac

    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    key = Scrypt(_scoped(user), length=64, n=32768, r=8, p=2).derive(to_bytes(password))
    choice, *seed = hmac.digest(key, _scoped(site) + counter.to_bytes(4), "sha256")
    shapes = _PASSWORD_SHAPES[kind].split()
    alphabets = (_ALPHABETS[symbol] for symbol in shapes[choice % len(shapes)])
    return "".join(letters[n % len(letters)] for letters, n in zip(alphabets, seed, strict=False))


def _scoped(name: str) -> bytes:
    data = to_bytes(name)
    return _SCOPE + len(data).to_bytes(4) + data


@FUNCTIONS.define("encryptAES", "string, string")
def encrypt_aes(password: str, text: str) -> str:
    if not text:
        return ""
    import secrets

    data, vector = to_bytes(text), secrets.token_bytes(_AES_BLOCK)
    padding = _AES_BLOCK - len(data) % _AES_BLOCK
    encrypted = _aes(password, vector).encryptor().update(data + bytes([padding]) * padding)
    return base64.b64encode(vector + encrypted).decode()


@FUNCTIONS.define("decryptAES", "string, string")
def decrypt_aes(password: str, text: str) -> str:
    if not text:
        return ""
    data = _decode_base64(text, "encrypted text")
    if len(data) <= _AES_BLOCK or len(data) % _AES_BLOCK:
        raise EvaluationError("the encrypted text is not made of whole AES blocks")
    padded = _aes(password, data[:_AES_BLOCK]).decryptor().update(data[_AES_BLOCK:])
    if padded[-1] > len(padded):
        raise EvaluationError("the password is wrong, or the encrypted text is damaged")
    return from_bytes(padded[: len(padded) - padded[-1]])


def _aes(password: str, vector: bytes) -> Cipher[modes.CBC]:
    _require("cryptography")
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    return Cipher(algorithms.AES(to_bytes(password)[:32].ljust(32, b"\0")), modes.CBC(vector))


def _decode_base64(text: str, what: str) -> bytes:
    try:
        return base64.b64decode(text.replace("\r", "").replace("\n", ""), validate=True)
    except ValueError:
        raise EvaluationError(f"the {what} is not base64") from None


@FUNCTIONS.define("genPrivateKey", "string")
def generate_private_key(kind: str) -> str:
    _begin_costly()
    from pykustomize.go.template.certificates import KEY_MAKERS, write_key

    make = KEY_MAKERS.get(kind or "rsa")
    return write_key(make()) if make else f"Unknown type {kind}"


@FUNCTIONS.define("buildCustomCert", "string, string")
def build_custom_certificate(certificate: str, key: str) -> Certificate:
    _begin_costly()
    from pykustomize.go.template.certificates import load

    return load(_decode_base64(certificate, "certificate"), _decode_base64(key, "private key"))


@FUNCTIONS.define("genCA", "string, int")
@FUNCTIONS.define("genCAWithKey", "string, int, string")
def generate_authority(name: str, days: int, key: str | None = None) -> Certificate:
    _begin_costly()
    from pykustomize.go.template.certificates import issue

    return issue(name, [], [], days, None, key, is_authority=True)


@FUNCTIONS.define("genSelfSignedCert", "string, list, list, int")
@FUNCTIONS.define("genSelfSignedCertWithKey", "string, list, list, int, string")
def generate_self_signed(
    name: str, addresses: list[Any], hosts: list[Any], days: int, key: str | None = None
) -> Certificate:
    return generate_signed(name, addresses, hosts, days, None, key)


@FUNCTIONS.define("genSignedCert", "string, list, list, int, sprig.certificate")
@FUNCTIONS.define("genSignedCertWithKey", "string, list, list, int, sprig.certificate, string")
def generate_signed(
    name: str,
    addresses: list[Any],
    hosts: list[Any],
    days: int,
    authority: Certificate | None,
    key: str | None = None,
) -> Certificate:
    _begin_costly()
    from pykustomize.go.template.certificates import issue

    return issue(name, addresses, hosts, days, authority, key, is_authority=False)


leave_to_chance(FUNCTIONS, *FUNCTIONS.keys() - {"derivePassword", "decryptAES", "buildCustomCert"})
