"""Cuts rendered text into manifests, and puts them in the order that Helm prints."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.errors import BuildError, ChartError
from pykustomize.go.template import from_bytes
from pykustomize.helm.chart import Instance
from pykustomize.helm.templates import Rendered

_INSTALL_ORDER = """
    PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume
    PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding
    ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet Pod
    ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
    IngressClass Ingress APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration
"""
_RANK_OF_KIND = {kind: rank for rank, kind in enumerate(_INSTALL_ORDER.split())}

_TEST_EVENTS = {"test", "test-success"}
_EVENTS = _TEST_EVENTS | {
    f"{when}-{action}"
    for when in ("pre", "post")
    for action in ("install", "delete", "upgrade", "rollback")
}

_SEPARATOR = re.compile(r"(\n---[\t\n\f\r ]*)")


class InvalidOutput(Exception):
    """A manifest is not valid YAML. `line` is in the output of its template."""

    def __init__(self, manifest: Manifest, line: int, cause: BuildError) -> None:
        self.manifest = manifest
        self.line = line
        self.cause = cause


class Manifest:
    """One piece of Helm's output: the `text` below a "# Source:" line.

    `name` is what that line says, and `template` is the same file as messages show it.
    `first_line` is the line of the template's output at which the text starts; a CRD file has
    none. `hook_events` is empty unless the manifest is a hook.
    """

    __slots__ = (
        "_dialect",
        "_documents",
        "_repeated_keys",
        "first_line",
        "hook_events",
        "name",
        "template",
        "text",
    )

    def __init__(
        self, name: str, template: str, text: str, first_line: int | None, dialect: yaml.Dialect
    ) -> None:
        self.name = name
        self.template = template
        self.text = text
        self.first_line = first_line
        self.hook_events: frozenset[str] = frozenset()
        self._dialect = dialect
        self._documents: list[yaml.Document] | None = None
        self._repeated_keys: dict[str, int] = {}

    @property
    def is_crd_file(self) -> bool:
        return self.first_line is None

    @property
    def is_test(self) -> bool:
        return not self.hook_events.isdisjoint(_TEST_EVENTS)

    @property
    def documents(self) -> list[yaml.Document]:
        """The text, parsed on first use: CRD files are large, and often not needed."""
        if self._documents is None:
            self._documents = yaml.read_documents(
                self.text, self._dialect, self.template, self._repeated_keys.__setitem__
            )
        return self._documents

    def repeated_keys(self) -> list[str]:
        return list(self._repeated_keys) if self.documents else []

    def line_in_output(self, line: int) -> int:
        """Turn a line of the text, such as `Document.line`, into one of the template's output."""
        return (self.first_line or 1) + line - 1

    def trimmed(self) -> Manifest:
        text = self.text.rstrip()
        # Empty lines at the end count only in a block that keeps them, which is marked by a "+".
        if text == self.text.rstrip("\n") and "+" not in text:
            return self
        return Manifest(self.name, self.template, text + "\n", self.first_line, self._dialect)


def crd_files(root: Instance, dialect: yaml.Dialect) -> list[Manifest]:
    return [
        Manifest(
            f"{folder}/{path}", each.chart.display(path), from_bytes(data) + "\n", None, dialect
        )
        for folder, each in root.folders()
        for path, data in each.chart.crds.items()
    ]


def sort_manifests(
    outputs: Iterable[Rendered], dialect: yaml.Dialect, warn: Callable[[str], None]
) -> tuple[list[Manifest], list[Manifest]]:
    """Return the ordinary manifests and the hooks in the templates' outputs, each by kind."""
    ordinary: list[tuple[str, Manifest]] = []
    hooks: list[tuple[str, Manifest]] = []
    for output in outputs:
        if output.is_notes:
            continue
        for first_line, text in split_manifests(output.text):
            manifest = Manifest(output.name, output.file, text + "\n", first_line, dialect)
            kind, manifest.hook_events = _read_head(manifest)
            if unknown := manifest.hook_events - _EVENTS:
                warn(f"{output.file}: a {kind} is left out, as Helm has no hook {min(unknown)!r}")
            else:
                (hooks if manifest.hook_events else ordinary).append((kind, manifest))
    return _by_kind(ordinary), _by_kind(hooks)


def split_manifests(output: str) -> Iterator[tuple[int, str]]:
    """Yield each piece with its first line.

    Helm cuts at every line that starts with `---`, even within a quoted string.
    """
    body = output.lstrip()
    line = output.count("\n", 0, len(output) - len(body))
    pieces = _SEPARATOR.split("\n" + body)
    for index, piece in enumerate(pieces):
        text = piece.lstrip()
        if text and index % 2 == 0:
            first_line = line + piece.count("\n", 0, len(piece) - len(text))
            # Only the last piece keeps its trailing space, which a block scalar may take in.
            yield first_line, text if index == len(pieces) - 1 else text.rstrip("\t\n\f\r ")
        line += piece.count("\n")


def _read_head(manifest: Manifest) -> tuple[str, frozenset[str]]:
    """Return a manifest's kind and, if it is a hook, its events. Refuse what Helm refuses."""

    def mapping(node: Any, what: str) -> dict[str, Any]:
        if isinstance(node, dict):
            return node
        if yaml.is_null(node):
            return {}
        raise ChartError(f"in its output, {what} is not a mapping", manifest.template)

    def record(node: Any, what: str) -> dict[str, Any]:
        """Go matches the fields of a record in any letter case."""
        fields = mapping(node, what)
        return {key.lower(): fields[key] for key in sorted(fields)}

    def text(node: Any, what: str) -> str:
        if isinstance(node, dict | list):
            raise ChartError(f"in its output, {what} is not a string", manifest.template)
        return yaml.text_at(node)

    try:
        documents = manifest.documents
    except BuildError as error:
        raise InvalidOutput(manifest, manifest.line_in_output(error.line or 1), error) from None
    body = record(documents[0].value if documents else None, "a document")
    metadata = record(body.get("metadata"), "metadata")
    text(body.get("apiversion"), "apiVersion")
    text(metadata.get("name"), "metadata.name")
    annotations = {
        key: text(value, f"the annotation {key}")
        for key, value in mapping(metadata.get("annotations"), "metadata.annotations").items()
    }
    hook = annotations.get("helm.sh/hook")
    events = [] if hook is None else hook.split(",")
    return text(body.get("kind"), "kind"), frozenset(event.strip().lower() for event in events)


def _by_kind(entries: list[tuple[str, Manifest]]) -> list[Manifest]:
    """Known kinds come first, in the order that Helm installs them; the others by name."""
    entries.sort(key=lambda entry: (_RANK_OF_KIND.get(entry[0], len(_RANK_OF_KIND)), entry[0]))
    return [manifest for _, manifest in entries]
