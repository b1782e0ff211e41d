"""The real OCI registry, on loopback: Debian's docker-registry, which .ci/get-registry unpacks."""

import base64
import json
import os
import re
import shutil
import subprocess
import time
import urllib.request
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from tests.sources.samples import MANIFEST_TYPE, PASSWORD, chart_archive, digest, manifest_of
from tests.sources.servers import answer, basic


def find_program():
    program = shutil.which("docker-registry")
    if program is None:
        reason = 'docker-registry is not on PATH; add it with PATH="$(.ci/get-registry):$PATH"'
        (pytest.fail if os.environ.get("PYKUSTOMIZE_REQUIRE_REGISTRY") else pytest.skip)(reason)
    return program


class Registry:
    """Serves what is in `storage`, which several registries may share."""

    def __init__(self, folder, storage, http=None, **settings):
        self.storage = storage
        config = {
            "version": "0.1",
            "storage": {"filesystem": {"rootdirectory": str(storage)}},
            "http": {"addr": "127.0.0.1:0", **(http or {})},
            **settings,
        }
        file, log = folder / "registry.yaml", folder / "registry.log"
        file.write_text(json.dumps(config))
        command = [find_program(), "serve", file]
        with log.open("w") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=output, env={})
        while not (found := re.search(r'listening on 127\.0\.0\.1:(\d+)[,"]', log.read_text())):
            assert self._process.poll() is None, log.read_text()
            time.sleep(0.01)
        self.port = int(found[1])
        self.host = f"127.0.0.1:{self.port}"
        self.repo = f"oci://{self.host}/charts"

    def push(self, name, version, **types):
        """Push a sample chart as Helm does, and return the digest of its manifest."""
        archive = chart_archive(name, version)
        base = f"http://{self.host}/v2/charts/{name}"
        for blob in (b"{}", archive):
            upload = _send("POST", f"{base}/blobs/uploads/", b"")["Location"]
            _send("PUT", f"{upload}&digest={digest(blob)}", blob)
        manifest = manifest_of(archive, **types)
        _send("PUT", f"{base}/manifests/{version.replace('+', '_')}", manifest, MANIFEST_TYPE)
        return digest(manifest)

    def stop(self):
        self._process.kill()
        self._process.wait()


def _send(method, url, body, content_type="application/octet-stream"):
    request = urllib.request.Request(url, body, {"Content-Type": content_type}, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return response.headers


def token_service(certificate, public):
    """Return a route that signs tokens: for the user `me`, and for anyone on public charts."""

    def route(request):
        fields = parse_qs(request.body.decode() or urlsplit(request.path).query)
        is_me = request.headers["Authorization"] == basic(f"me:{PASSWORD}") or (
            (fields.get("grant_type"), fields.get("refresh_token"))
            == (["refresh_token"], [PASSWORD])
        )
        access = [
            {"type": kind, "name": name, "actions": actions.split(",")}
            for kind, name, actions in (scope.split(":") for scope in fields["scope"])
            if is_me or name in public
        ]
        claims = {"iss": "test", "aud": fields["service"][0], "exp": 2**32, "access": access}
        key = "access_token" if request.command == "POST" else "token"
        answer(body=json.dumps({key: _signed(claims, certificate)}).encode())(request)

    return route


def _signed(claims, certificate):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    header = {"typ": "JWT", "alg": "ES256", "x5c": [base64.b64encode(certificate.der).decode()]}
    text = b".".join(encode(json.dumps(part).encode()) for part in (header, claims))
    numbers = utils.decode_dss_signature(certificate.key.sign(text, ec.ECDSA(hashes.SHA256())))
    return (text + b"." + encode(b"".join(number.to_bytes(32) for number in numbers))).decode()
