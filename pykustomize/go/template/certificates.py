"""Keys and X.509 certificates in the shape that Sprig gives them. Imports `cryptography`."""

from __future__ import annotations

import secrets
import warnings
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.values import Struct, from_bytes, to_bytes

# Silence two warnings that a user cannot act on: Go allows a common name of more than 64 bytes,
# and it is the chart that chooses DSA.
warnings.filterwarnings("ignore", "Attribute's length must be|DSA is deprecated", module=__name__)

_SigningKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey
_RSA_EXPONENT = 65537
_MOST_DAYS = 106_751  # The most that fits in a Go duration.


def _make_dsa_key() -> PrivateKeyTypes:
    from cryptography.hazmat.primitives.asymmetric import dsa

    return dsa.generate_private_key(2048)


KEY_MAKERS: Mapping[str, Callable[[], PrivateKeyTypes]] = {
    "rsa": lambda: rsa.generate_private_key(_RSA_EXPONENT, 4096),
    "dsa": _make_dsa_key,
    "ecdsa": lambda: ec.generate_private_key(ec.SECP256R1()),
    "ed25519": ed25519.Ed25519PrivateKey.generate,
}


class Certificate(Struct):
    """A certificate and its key, both parsed and as PEM text."""

    __slots__ = ("_texts", "certificate", "key")
    go_type = "sprig.certificate"

    def __init__(
        self, certificate: x509.Certificate, key: PrivateKeyTypes, pem: bytes, key_pem: str
    ) -> None:
        self.certificate = certificate
        self.key = key
        self._texts = {"Cert": from_bytes(pem), "Key": key_pem}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Certificate) and self._texts == other._texts

    def fields(self) -> Mapping[str, Any]:
        return self._texts


def write_key(key: PrivateKeyTypes) -> str:
    formats = serialization.PrivateFormat
    is_edwards = isinstance(key, ed25519.Ed25519PrivateKey)
    form = formats.PKCS8 if is_edwards else formats.TraditionalOpenSSL
    return key.private_bytes(
        serialization.Encoding.PEM, form, serialization.NoEncryption()
    ).decode()


def _read_key(pem: bytes) -> PrivateKeyTypes:
    try:
        return serialization.load_pem_private_key(pem, None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise EvaluationError("the key is not an unencrypted private key in PEM form") from None


def load(pem: bytes, key_pem: bytes) -> Certificate:
    try:
        certificate = x509.load_pem_x509_certificate(pem)
    except (ValueError, x509.InvalidVersion):
        raise EvaluationError("the certificate is not an X.509 certificate in PEM form") from None
    return Certificate(certificate, _read_key(key_pem), pem, from_bytes(key_pem))


def issue(
    name: str,
    addresses: list[Any],
    hosts: list[Any],
    days: int,
    authority: Certificate | None,
    key_pem: str | None,
    is_authority: bool,
) -> Certificate:
    """Without an authority the certificate signs itself. Without a key, one is made."""
    other_names = [*map(_host_name, hosts), *map(_address, addresses)]
    if key_pem is None:
        key: _SigningKey = rsa.generate_private_key(_RSA_EXPONENT, 2048)
    else:
        key = _for_signing(_read_key(to_bytes(key_pem)))
    signer = _for_signing(authority.key) if authority else key
    now = datetime.now(UTC).replace(tzinfo=None)
    try:
        if authority and authority.certificate.public_key() != signer.public_key():
            raise EvaluationError("the authority's key does not belong to its certificate")
        subject = _subject(name)
        builder = x509.CertificateBuilder(
            issuer_name=authority.certificate.subject if authority else subject,
            subject_name=subject,
            public_key=key.public_key(),
            serial_number=secrets.randbits(128) + 1,
            not_valid_before=now,
            not_valid_after=now + timedelta(max(-_MOST_DAYS, min(days, _MOST_DAYS))),
        )
        for extension, is_critical in _usage(is_authority):
            builder = builder.add_extension(extension, is_critical)
        for identifier in _key_identifiers(key, subject, authority, is_authority):
            builder = builder.add_extension(identifier, critical=False)
        if other_names:
            builder = builder.add_extension(x509.SubjectAlternativeName(other_names), not name)
        certificate = builder.sign(signer, _digest_for(signer))
    except (ValueError, UnsupportedAlgorithm, x509.DuplicateExtension):
        message = "cannot make the certificate: a name is empty or too long, or a key does not fit"
        raise EvaluationError(message) from None
    pem = certificate.public_bytes(serialization.Encoding.PEM)
    return Certificate(certificate, key, pem, write_key(key))


def _for_signing(key: PrivateKeyTypes) -> _SigningKey:
    if not isinstance(key, _SigningKey):
        raise EvaluationError("a certificate needs an RSA, ECDSA or Ed25519 key")
    return key


def _digest_for(key: _SigningKey) -> hashes.SHA256 | hashes.SHA384 | hashes.SHA512 | None:
    if isinstance(key, ec.EllipticCurvePrivateKey) and key.key_size > 256:
        return hashes.SHA384() if key.key_size == 384 else hashes.SHA512()
    return None if isinstance(key, ed25519.Ed25519PrivateKey) else hashes.SHA256()


def _subject(name: str) -> x509.Name:
    return x509.Name(
        [x509.NameAttribute(NameOID.COMMON_NAME, name, _validate=False)] if name else []
    )


def _host_name(host: Any) -> x509.GeneralName:
    if type(host) is not str or not host.isascii():
        raise EvaluationError("each DNS name must be a string of ASCII characters")
    return x509.DNSName(host)


def _address(text: Any) -> x509.GeneralName:
    try:
        if type(text) is not str or "%" in text:
            raise ValueError
        address: IPv4Address | IPv6Address = ip_address(text)
    except ValueError:
        raise EvaluationError("each IP address must be a string such as 192.0.2.1") from None
    return x509.IPAddress((isinstance(address, IPv6Address) and address.ipv4_mapped) or address)


def _usage(is_authority: bool) -> Iterator[tuple[x509.ExtensionType, bool]]:
    """Yield each extension, and whether it is critical."""
    key_usage = x509.KeyUsage(
        digital_signature=True,
        key_encipherment=True,
        key_cert_sign=is_authority,
        content_commitment=False,
        data_encipherment=False,
        key_agreement=False,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )
    purposes = [ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH]
    yield key_usage, True
    yield x509.ExtendedKeyUsage(purposes), False
    yield x509.BasicConstraints(is_authority, path_length=None), True


def _key_identifiers(
    key: _SigningKey, subject: x509.Name, authority: Certificate | None, is_authority: bool
) -> Iterator[x509.ExtensionType]:
    if is_authority:
        yield x509.SubjectKeyIdentifier.from_public_key(key.public_key())
    if authority and authority.certificate.subject != subject:
        for extension in authority.certificate.extensions:
            if isinstance(extension.value, x509.SubjectKeyIdentifier):
                yield x509.AuthorityKeyIdentifier.from_issuer_subject_key_identifier(
                    extension.value
                )
