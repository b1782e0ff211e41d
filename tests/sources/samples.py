"""Charts, repositories and certificates for the tests."""

import base64
import datetime
import gzip
import hashlib
import io
import ipaddress
import json
import ssl
import subprocess
import tarfile

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pykustomize.sources.downloads import ChartRequest
from tests.platforms import IS_WINDOWS, require_git

PASSWORD = "s3cr3t-w0rd"
MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json"
CONFIG_TYPE = "application/vnd.cncf.helm.config.v1+json"
LAYER_TYPE = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

_TEMPLATE = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Chart.Name }}
data:
  size: {{ .Values.size }}
  version: {{ .Chart.Version }}
"""


def tar_of(entries):
    """Pack a dict from names to bytes, or to the attributes of an entry without content."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in entries.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
            else:
                entry.type, entry.linkname = content
                archive.addfile(entry)
    return buffer.getvalue()


def tgz_of(entries):
    return gzip.compress(tar_of(entries), compresslevel=1, mtime=0)


def chart_archive(name="web", version="1.0.0", extra=None):
    files = {
        "Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: {version}\n",
        "values.yaml": "size: small\n",
        "values-large.yaml": "size: large\n",
        "templates/config.yaml": _TEMPLATE,
        **(extra or {}),
    }
    return tgz_of({f"{name}/{path}": text.encode() for path, text in files.items()})


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


def index_of(entries):
    """Write an index as Helm lays it out, from a list of (name, version, url, digest)."""
    charts = {}
    for name, version, url, checksum in entries:
        charts[name] = charts.get(name, f"  {name}:\n") + (
            f"  - apiVersion: v2\n    description: A text that goes on\n      to a new line\n"
            f"    digest: {checksum.removeprefix('sha256:')}\n    name: {name}\n"
            f"    urls:\n    - {url}\n    version: {version}\n"
        )
    end = 'generated: "2024-01-02T03:04:05Z"\n'
    return f"apiVersion: v1\nentries:\n{''.join(charts.values())}{end}".encode()


def publish(site, versions=("1.0.0",), names=("web",), folder=""):
    """Make a site a chart repository, with relative URLs."""
    entries = []
    for name in names:
        for version in versions:
            archive = site.routes[f"{folder}/{name}-{version}.tgz"] = chart_archive(name, version)
            entries.append((name, version, f"{name}-{version}.tgz", digest(archive)))
    site.routes[f"{folder}/index.yaml"] = index_of(entries)


def manifest_of(archive, config=b"{}", config_type=CONFIG_TYPE, layer_type=LAYER_TYPE):
    manifest = {
        "schemaVersion": 2,
        "config": {"mediaType": config_type, "digest": digest(config), "size": len(config)},
        "layers": [{"mediaType": layer_type, "digest": digest(archive), "size": len(archive)}],
    }
    return json.dumps(manifest).encode()


def fetch_version(downloads, repo, version="", name="web", **options):
    """Fetch a chart, and return the version in its Chart.yaml."""
    (files,) = downloads.charts([ChartRequest(repo, name, version, **options)])
    return files["Chart.yaml"].decode().split("version: ")[1].strip()


def stored_login(host, password=PASSWORD):
    """Return the config.json that `docker login` and `helm registry login` write."""
    return {"auths": {host: {"auth": base64.b64encode(f"me:{password}".encode()).decode()}}}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())


def config_map(name, **data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


def data_of(result):
    """Return the data of a build's ConfigMaps, by name."""
    return {each["metadata"]["name"]: each.get("data") for each in result.resources}


def write_script(folder, name, body):
    if IS_WINDOWS:
        pytest.skip("Windows runs no shell script")
    write_files(folder, {name: f"#!/bin/sh\n{body}\n"})
    (folder / name).chmod(0o755)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def holds(folder, text):
    """Say whether any name or content below a folder has this text."""
    return any(text.encode() in bytes(path) + path.read_bytes() for path in files_in(folder))


class Repository:
    """A real git repository."""

    def __init__(self, folder):
        require_git()
        self.folder = folder
        self.url = folder.as_uri()
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
        command = ["git", "-C", self.folder, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, files):
        write_files(self.folder, files)
        self.git("add", "--", *files)
        self.git("commit", "--message=change")
        return self.git("rev-parse", "HEAD")

    def add_submodule(self, path, url, commit):
        self.git("update-index", "--add", "--cacheinfo", f"160000,{commit},{path}")
        return self.commit({".gitmodules": f'[submodule "{path}"]\npath = {path}\nurl = {url}\n'})


class Certificate:
    """A certificate for 127.0.0.1 and registry.test. Without an issuer, it signs itself."""

    def __init__(self, folder, issuer=None, is_ca=True):
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, folder.name)])
        issuer, public_key = issuer or self, self.key.public_key()
        hosts = [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName("registry.test")]
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        certificate = (
            x509.CertificateBuilder(issuer.name, self.name, public_key, 1, now - day, now + day)
            .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
            .add_extension(x509.BasicConstraints(ca=is_ca, path_length=None), critical=True)
            .sign(issuer.key, hashes.SHA256())
        )
        folder.mkdir(exist_ok=True)
        self.der = certificate.public_bytes(serialization.Encoding.DER)
        self.file, self.key_file = folder / "certificate.pem", folder / "key.pem"
        pem = serialization.Encoding.PEM
        self.file.write_bytes(certificate.public_bytes(pem))
        self.key_file.write_bytes(
            self.key.private_bytes(
                pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )

    def server_context(self, verify_clients=False):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.file, self.key_file)
        if verify_clients:
            context.load_verify_locations(self.file)
            context.verify_mode = ssl.CERT_REQUIRED
        return context
