"""Decides which certificates to trust. It is what Go trusts, which is more than OpenSSL does."""

from __future__ import annotations

import contextlib
import glob
import os
import re
import ssl
import sys
from collections.abc import Iterable
from typing import NamedTuple

from pykustomize.sources.http.retries import RefusedError

# Where Linux distributions keep their CAs. Python's own OpenSSL may be built to look elsewhere.
_SYSTEM_FOLDERS = ("/etc/ssl/certs", "/etc/pki/tls/certs")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


class Tls(NamedTuple):
    """What Helm's flags and `helm repo add` can say about certificates."""

    ca_file: str = ""
    cert_file: str = ""
    key_file: str = ""
    skip_verify: bool = False


def new_context(tls: Tls) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # A trusted certificate need not be a root: it may be an intermediate CA, or the server's own.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if tls.skip_verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    else:
        _load_authorities(context)
    try:
        if tls.ca_file:
            context.load_verify_locations(tls.ca_file)
        if tls.cert_file and tls.key_file:
            # With no password given, OpenSSL would prompt for one.
            context.load_cert_chain(tls.cert_file, tls.key_file, password="")
    except OSError as error:
        files = ", ".join(filter(None, (tls.ca_file, tls.cert_file, tls.key_file)))
        raise RefusedError(f"cannot load the certificates {files}: {error.strerror}") from None
    return context


def _load_authorities(context: ssl.SSLContext) -> None:
    file, folders = os.environ.get("SSL_CERT_FILE", ""), os.environ.get("SSL_CERT_DIR", "")
    certificates = _certificates_in([file], folders.split(os.pathsep))
    # As in Go, it takes both variables to shut out the system's CAs.
    if not (file and folders and certificates):
        certificates |= _system_certificates()
        if sys.platform == "win32":
            context.load_default_certs()
    # One at a time, so that a damaged certificate does not take the others with it.
    for certificate in certificates:
        with contextlib.suppress(ssl.SSLError):
            context.load_verify_locations(cadata=certificate)


def _system_certificates() -> set[str]:
    if sys.platform != "win32":
        own = ssl.get_default_verify_paths()
        if found := _certificates_in([own.openssl_cafile], [own.openssl_capath, *_SYSTEM_FOLDERS]):
            return found
    # python.org's build for macOS has no CAs, and Windows fetches most of its own only on demand.
    import certifi

    return _certificates_in([certifi.where()], [])


def _certificates_in(files: Iterable[str], folders: Iterable[str]) -> set[str]:
    """Read every file of the folders, whatever its name. OpenSSL would read only hashed names."""
    listed = [glob.glob(os.path.join(glob.escape(folder), "*")) for folder in folders if folder]
    certificates = set()
    for path in filter(os.path.isfile, set(files).union(*listed)):
        with contextlib.suppress(OSError), open(path, encoding="ascii", errors="ignore") as file:
            certificates.update(_CERTIFICATE.findall(file.read()))
    return certificates
