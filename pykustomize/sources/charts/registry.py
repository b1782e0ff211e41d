"""Pulls a chart or another artifact from an OCI registry, by the distribution specification."""

from __future__ import annotations

import re
from typing import Any

from pykustomize import limits
from pykustomize.errors import DownloadError, InputError, LimitError
from pykustomize.sources.charts.registry_session import RegistrySession
from pykustomize.sources.charts.request import Access
from pykustomize.sources.charts.versions import TagFilter, as_version, choose_version, is_exact
from pykustomize.sources.digests import check_digest, digest_of, has_digest, is_digest
from pykustomize.sources.http.servers import authorization_in, join_url
from pykustomize.sources.http.web import Web
from pykustomize.sources.urls import display_url, split_login

_MANIFEST_TYPES = (
    "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, "
    "application/vnd.docker.distribution.manifest.v2+json"
)
_CONFIG_TYPE = "application/vnd.cncf.helm.config.v1+json"
# The second is what Helm pushed before 3.7.
_CHART_TYPES = ("application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip")

_COMPONENT = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_TAG = r"\w[\w.+-]{0,127}"
_REFERENCE = re.compile(
    rf"oci://(?P<host>[\w.:\[\]-]+)/(?P<name>{_COMPONENT}(?:/{_COMPONENT})*)"
    rf"(?::(?P<tag>{_TAG}))?(?:@(?P<digest>.+))?",
    re.ASCII,
)


class OciRepository:
    """One repository in a registry: `oci://host/name[:tag][@digest]`."""

    def __init__(self, url: str, web: Web, access: Access) -> None:
        reference = _REFERENCE.fullmatch(split_login(url)[0])
        if reference is None or (reference["digest"] and not is_digest(reference["digest"])):
            raise InputError(
                f"{display_url(url)!r} is not oci://HOST/NAME with a name in lower case, "
                "then maybe :TAG or @sha256:DIGEST"
            )
        host, name, tag, self._digest = reference.groups("")
        # A tag cannot hold the "+" of a version, so Helm writes "_".
        self.version_in_url = tag.replace("_", "+")
        self._session = RegistrySession(host, name, authorization_in(url), web, access)
        self._shown = self._session.shown
        self._manifests: dict[str, bytes] = {}

    def choose_version(self, wanted: str) -> str:
        """Return the version to pull. It is empty if the URL's digest alone decides."""
        if wanted and self.version_in_url and wanted != self.version_in_url:
            raise InputError(f"{self._shown}:{self.version_in_url} is not version {wanted}")
        wanted = wanted or self.version_in_url
        # Unlike an index, a registry is asked for `1.2` as a tag, not as a range.
        if self._digest or as_version(wanted):
            return wanted
        # Helm takes only strict versions from the list: no "v", and three numbers.
        versions = [text for text in self._versions() if is_exact(text) and text[0] != "v"]
        return choose_version(versions, wanted, self._shown)

    def find_archive(self, version: str) -> tuple[str, int]:
        """Return the digest and the size of a version's archive."""
        tag = version.replace("+", "_")
        manifest = self._manifest(self._digest or tag)
        if self._digest and as_version(version):
            tagged = self._session.get(f"manifests/{tag}", _MANIFEST_TYPES)
            if tagged.status != 404:
                data = self._session.content(tagged)
                check_digest(data, self._digest, f"{self._shown}:{version}")
        # An image index lists manifests, of which one may be a chart's.
        listed = _maps(manifest, "manifests")[: limits.LISTED_MANIFESTS]
        children = (self._manifest(self._digest_in(item)) for item in listed)
        layer = _chart_layer(manifest) or next(filter(None, map(_chart_layer, children)), None)
        if layer is None:
            raise DownloadError(f"{self._shown}:{version or self._digest} is not a Helm chart")
        return self._describe(layer)

    def newest_tag(self, semver: str, only: TagFilter) -> str:
        """Return the tag of the newest version in a range. Unlike for Helm, `v1.2` may be one."""
        tags = only.among([version.replace("+", "_") for version in self._versions()])
        versions = [tag.replace("_", "+") for tag in tags]
        return choose_version(versions, semver, self._shown).replace("+", "_")

    def find_layer(self, reference: str, media_type: str) -> tuple[str, int]:
        """Return the digest and the size of the first layer, or of the first with a media type."""
        if not (is_digest(reference) or re.fullmatch(_TAG, reference, re.ASCII)):
            raise InputError(f"{reference!r} is neither a tag nor a digest")
        for layer in _maps(self._manifest(reference), "layers"):
            if media_type in ("", layer.get("mediaType")):
                return self._describe(layer)
        kind = media_type and f" of the type {media_type}"
        raise DownloadError(f"{self._shown}:{reference} has no layer{kind}")

    def tagged_digest(self, tag: str) -> str:
        """Return the digest of the manifest that a tag names."""
        if tag not in self._manifests:
            self._manifest(tag)
        return digest_of(self._manifests[tag])

    def has_manifest(self, digest: str) -> bool:
        """Say whether a digest is that of a manifest on the way to the archive."""
        return any(has_digest(manifest, digest) for manifest in self._manifests.values())

    def download(self, digest: str, size: int) -> bytes:
        """Read no more than the manifest announced, and return it only if the digest is right."""
        what = f"the archive of {self._shown}"
        if size > limits.ARCHIVE_BYTES:
            most = limits.ARCHIVE_BYTES // limits.MIB
            raise LimitError(f"{what} is larger than the size limit of {most} MiB")
        wrong_size = DownloadError(f"{what} does not have the {size} bytes that its manifest gives")
        try:
            response = self._session.get(f"blobs/{digest}", limit=size)
        except LimitError:
            raise wrong_size from None
        archive = self._session.content(response)
        if len(archive) != size:
            raise wrong_size
        check_digest(archive, digest, what)
        return archive

    def _versions(self) -> list[str]:
        tags: list[object] = []
        url = "tags/list"
        for _ in range(limits.TAG_PAGES):
            response = self._session.get(url)
            if response.status == 404:
                raise DownloadError(f"there is no chart at {self._shown}")
            listing = self._session.parse(self._session.content(response), "list of tags")
            page = listing.get("tags") or []
            if not isinstance(page, list):
                raise self._session.malformed("list of tags")
            tags += page
            if len(tags) > limits.TAGS:
                break
            links = ", ".join(response.headers.get_all("Link", []))
            following = re.search(r'<([^<>]*)>[^<,]*?;\s*rel="?next\b', links)
            if following is None:
                return [str(tag).replace("_", "+") for tag in tags]
            url = join_url(response.url, following[1])
        raise LimitError(
            f"{self._shown} is past the limit of {limits.TAGS} tags on {limits.TAG_PAGES} pages; "
            "give an exact version"
        )

    def _manifest(self, reference: str) -> dict[str, Any]:
        response = self._session.get(f"manifests/{reference}", _MANIFEST_TYPES)
        if response.status == 404:
            raise DownloadError(f"{self._shown} has no version {reference.replace('_', '+')}")
        data = self._session.content(response)
        for digest in (reference, response.headers.get("Docker-Content-Digest", "")):
            if is_digest(digest):
                check_digest(data, digest, f"the manifest of {self._shown}")
        self._manifests[reference] = data
        return self._session.parse(data, "manifest")

    def _describe(self, layer: dict[str, Any]) -> tuple[str, int]:
        if not isinstance(layer.get("size"), int):
            raise self._session.malformed("manifest")
        return self._digest_in(layer), layer["size"]

    def _digest_in(self, descriptor: dict[str, Any]) -> str:
        digest = str(descriptor.get("digest"))
        if not is_digest(digest):
            raise self._session.malformed("manifest")
        return digest


def _maps(manifest: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = manifest.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _chart_layer(manifest: dict[str, Any]) -> dict[str, Any] | None:
    config = manifest.get("config")
    if not isinstance(config, dict) or config.get("mediaType") != _CONFIG_TYPE:
        return None
    layers = _maps(manifest, "layers")
    return next((layer for layer in layers if layer.get("mediaType") in _CHART_TYPES), None)
