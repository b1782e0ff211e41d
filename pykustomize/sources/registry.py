"""Pulls a chart from an OCI registry, by the distribution specification."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import urlencode

from pykustomize import limits
from pykustomize.errors import DownloadError, InputError, LimitError
from pykustomize.sources.chart_request import Access
from pykustomize.sources.chart_versions import as_version, choose_version, is_exact
from pykustomize.sources.credentials import (
    DOCKER_HUB,
    RegistryLogin,
    authorization_of,
    registry_login,
    tls_of,
)
from pykustomize.sources.digests import check_digest, has_digest, is_digest
from pykustomize.sources.urls import display_url, is_http_url, split_login
from pykustomize.sources.web import (
    Request,
    Response,
    Web,
    authorization_in,
    is_loopback,
    join_url,
    origin_of,
)

_MANIFEST_TYPES = (
    "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, "
    "application/vnd.docker.distribution.manifest.v2+json"
)
_CONFIG_TYPE = "application/vnd.cncf.helm.config.v1+json"
# The second is what Helm pushed before 3.7.
_CHART_TYPES = ("application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip")

_COMPONENT = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_REFERENCE = re.compile(
    rf"oci://(?P<host>[A-Za-z0-9.:\[\]-]+)/(?P<name>{_COMPONENT}(?:/{_COMPONENT})*)"
    r"(?::(?P<tag>\w[\w.+-]{0,127}))?(?:@(?P<digest>.+))?",
    re.ASCII,
)


class RegistryChart:
    """One chart's repository in a registry: `oci://host/name[:tag][@digest]`."""

    def __init__(self, url: str, web: Web, access: Access) -> None:
        reference = _REFERENCE.fullmatch(split_login(url)[0])
        if reference is None or (reference["digest"] and not is_digest(reference["digest"])):
            raise InputError(
                f"{display_url(url)!r} is not oci://HOST/NAME with a name in lower case, "
                "then maybe :TAG or @sha256:DIGEST"
            )
        host, self._name, tag, self._digest = reference.groups("")
        # A tag cannot hold the "+" of a version, so Helm writes "_".
        self.version_in_url = tag.replace("_", "+")
        self._shown = f"oci://{host}/{self._name}"
        self._host = DOCKER_HUB if host == "docker.io" else host
        self._web = web
        self._access = access
        self._basic_in_url = authorization_of(access) or authorization_in(url)
        self._authorization = ""
        self._manifests: list[bytes] = []
        root = f"https://{self._host}/v2/"
        if access.plain_http or (is_loopback(root) and not web.speaks_tls(root)):
            root = f"http://{self._host}/v2/"
        self._base = f"{root}{self._name}/"

    def choose_version(self, wanted: str) -> str:
        """Return the version to pull. It is empty if the URL's digest alone decides."""
        if wanted and self.version_in_url and wanted != self.version_in_url:
            raise InputError(f"{self._shown}:{self.version_in_url} is not version {wanted}")
        wanted = wanted or self.version_in_url
        # Unlike an index, a registry is asked for `1.2` as a tag, not as a range.
        if self._digest or as_version(wanted):
            return wanted
        return choose_version(self._versions(), wanted, self._shown)

    def find_archive(self, version: str) -> tuple[str, int]:
        """Return the digest and the size of a version's archive."""
        tag = version.replace("+", "_")
        manifest = self._manifest(self._digest or tag)
        if self._digest and as_version(version):
            tagged = self._get(f"manifests/{tag}", _MANIFEST_TYPES)
            if tagged.status != 404:
                check_digest(self._content(tagged), self._digest, f"{self._shown}:{version}")
        # An image index lists manifests, of which one may be a chart's.
        listed = _maps(manifest, "manifests")[: limits.LISTED_MANIFESTS]
        children = (self._manifest(self._digest_in(item)) for item in listed)
        layer = _chart_layer(manifest) or next(filter(None, map(_chart_layer, children)), None)
        if layer is None:
            raise DownloadError(f"{self._shown}:{version or self._digest} is not a Helm chart")
        if not isinstance(layer.get("size"), int):
            raise self._malformed("manifest")
        return self._digest_in(layer), layer["size"]

    def has_manifest(self, digest: str) -> bool:
        """Say whether a digest is that of a manifest on the way to the archive."""
        return any(has_digest(manifest, digest) for manifest in self._manifests)

    def download(self, digest: str, size: int) -> bytes:
        """Read no more than the manifest announced, and return it only if the digest is right."""
        what = f"the archive of {self._shown}"
        if size > limits.ARCHIVE_BYTES:
            most = limits.ARCHIVE_BYTES // limits.MIB
            raise LimitError(f"{what} is larger than the size limit of {most} MiB")
        wrong_size = DownloadError(f"{what} does not have the {size} bytes that its manifest gives")
        try:
            response = self._get(f"blobs/{digest}", limit=size)
        except LimitError:
            raise wrong_size from None
        archive = self._content(response)
        if len(archive) != size:
            raise wrong_size
        check_digest(archive, digest, what)
        return archive

    def _versions(self) -> list[str]:
        tags: list[object] = []
        url = "tags/list"
        for _ in range(limits.TAG_PAGES):
            response = self._get(url)
            if response.status == 404:
                raise DownloadError(f"there is no chart at {self._shown}")
            page = self._json(self._content(response), "list of tags").get("tags") or []
            if not isinstance(page, list):
                raise self._malformed("list of tags")
            tags += page
            if len(tags) > limits.TAGS:
                break
            links = ", ".join(response.headers.get_all("Link", []))
            following = re.search(r'<([^<>]*)>[^<,]*?;\s*rel="?next\b', links)
            if following is None:
                # Helm takes only strict versions from the list: no "v", and three numbers.
                versions = (str(tag).replace("_", "+") for tag in tags)
                return [text for text in versions if is_exact(text) and text[0] != "v"]
            url = join_url(response.url, following[1])
        raise LimitError(
            f"{self._shown} is past the limit of {limits.TAGS} tags on {limits.TAG_PAGES} pages; "
            "give an exact version"
        )

    def _manifest(self, reference: str) -> dict[str, Any]:
        response = self._get(f"manifests/{reference}", _MANIFEST_TYPES)
        if response.status == 404:
            raise DownloadError(f"{self._shown} has no version {reference.replace('_', '+')}")
        data = self._content(response)
        for digest in (reference, response.headers.get("Docker-Content-Digest", "")):
            if is_digest(digest):
                check_digest(data, digest, f"the manifest of {self._shown}")
        self._manifests.append(data)
        return self._json(data, "manifest")

    def _get(self, path: str, accept: str = "*/*", limit: int = limits.MANIFEST_BYTES) -> Response:
        request = Request(join_url(self._base, path), limit, accept, tls=tls_of(self._access))
        if not self._is_registry(request.url):
            return self._web.send(request)
        response = self._web.send(request._replace(authorization=self._authorization))
        # A challenge from where a redirect led could name any token service, and so take the login.
        if response.status == 401 and self._is_registry(response.url):
            authorization = self._answer_challenge(response)
            if authorization:
                self._authorization = authorization
                return self._web.send(request._replace(authorization=authorization))
        return response

    def _is_registry(self, url: str) -> bool:
        return origin_of(url) == origin_of(self._base)

    def _answer_challenge(self, response: Response) -> str:
        challenge = ", ".join(response.headers.get_all("WWW-Authenticate", []))
        login = (
            RegistryLogin(self._basic_in_url)
            if self._basic_in_url
            else registry_login(self._host, self._access)
        )
        scheme, _, rest = challenge.partition(" ")
        if scheme.lower() != "bearer":
            return login.basic
        parameters: dict[str, str] = {}
        for key, quoted, plain in re.findall(r'\b(\w+)=(?:"([^"]*)"|([^\s,"]*))', rest):
            parameters.setdefault(key.lower(), quoted or plain)
        return "Bearer " + (login.registry_token or self._fetch_token(parameters, login))

    def _fetch_token(self, challenge: dict[str, str], login: RegistryLogin) -> str:
        realm = challenge.get("realm", "")
        if not is_http_url(realm):
            raise self._malformed("challenge")
        stays_local = is_loopback(self._base) and is_loopback(realm)
        if origin_of(realm)[0] != "https" and not (self._access.plain_http or stays_local):
            raise DownloadError(f"the token service of {self._shown} does not use HTTPS")
        # A mirror may know the chart by another name, which its challenge then gives.
        scopes = sorted({f"repository:{self._name}:pull", *challenge.get("scope", "").split()})
        fields = {"service": challenge["service"]} if "service" in challenge else {}
        if login.identity_token:
            fields["scope"] = " ".join(scopes)
            fields["grant_type"] = "refresh_token"
            fields["refresh_token"] = login.identity_token
            fields["client_id"] = "pykustomize"
            form = urlencode(fields, errors="replace").encode()
            request = Request(realm, limits.MANIFEST_BYTES, form=form)
        else:
            query = urlencode({**fields, "scope": scopes}, doseq=True)
            url = realm + ("&" if "?" in realm else "?") + query
            request = Request(url, limits.MANIFEST_BYTES, authorization=login.basic)
        answer = self._json(self._content(self._web.send(request)), "token")
        token = answer.get("access_token") or answer.get("token")
        if not token or not isinstance(token, str):
            raise self._malformed("token")
        return token

    def _content(self, response: Response) -> bytes:
        return response.content(
            f"check the name {self._shown}, and log in with `helm registry login {self._host}` "
            "or `docker login`"
        )

    def _json(self, data: bytes, what: str) -> dict[str, Any]:
        try:
            value = json.loads(data)
        except (ValueError, RecursionError):
            raise self._malformed(what) from None
        if not isinstance(value, dict):
            raise self._malformed(what)
        return value

    def _digest_in(self, descriptor: dict[str, Any]) -> str:
        digest = str(descriptor.get("digest"))
        if not is_digest(digest):
            raise self._malformed("manifest")
        return digest

    def _malformed(self, what: str) -> DownloadError:
        return DownloadError(f"the registry sent a malformed {what} for {self._shown}")


def _maps(manifest: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = manifest.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _chart_layer(manifest: dict[str, Any]) -> dict[str, Any] | None:
    config = manifest.get("config")
    if not isinstance(config, dict) or config.get("mediaType") != _CONFIG_TYPE:
        return None
    layers = _maps(manifest, "layers")
    return next((layer for layer in layers if layer.get("mediaType") in _CHART_TYPES), None)
