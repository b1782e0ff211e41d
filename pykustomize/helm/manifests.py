"""Cuts rendered text into manifests, and puts them in the order that Helm prints."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.errors import BuildError, ChartError, InputError
from pykustomize.helm.instance import Instance
from pykustomize.helm.templates import Rendered
from pykustomize.template import from_bytes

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


class Manifest:
    """One piece of Helm's output: the `text` below a "# Source:" line, and its `template`."""

    __slots__ = ("_documents", "_first_line", "_repeated_keys", "template", "text")

    def __init__(self, template: str, text: str, first_line: int | None = None) -> None:
        """`first_line` places the text in its template's output. A CRD file has none."""
        self.template = template
        self.text = text
        self._repeated_keys: list[str] = []
        self._first_line = first_line
        self._documents: list[yaml.Document] | None = None

    @property
    def documents(self) -> list[yaml.Document]:
        """The text, parsed on first use: CRD files are large, and often not needed."""
        if self._documents is None:
            try:
                self._documents = yaml.read_documents(
                    self.text,
                    yaml.RESOURCE,
                    self.template,
                    lambda key, line: self._repeated_keys.append(key),
                )
            except BuildError as error:
                if self._first_line is None:
                    raise
                raise self._in_output(error) from None
        return self._documents

    def repeated_keys(self) -> list[str]:
        return list(dict.fromkeys(self._repeated_keys)) if self.documents else []

    def _in_output(self, error: BuildError) -> BuildError:
        """Restate an error, as its line is not a line of the template."""
        line = (self._first_line or 1) + (error.line or 1) - 1
        message = f"its output is not valid YAML at output line {line}: {error.message}"
        kind = ChartError if isinstance(error, InputError) else type(error)
        return kind(message, self.template)

    def trimmed(self) -> Manifest:
        return Manifest(self.template, self.text.rstrip() + "\n", self._first_line)


def crd_files(root: Instance) -> list[Manifest]:
    return [
        Manifest(instance.chart.display(path), from_bytes(data) + "\n")
        for instance in root.walk()
        for path, data in instance.chart.files.items()
        if path.startswith("crds/") and path.lower().endswith((".yaml", ".yml", ".json"))
    ]


def sort_manifests(
    outputs: Iterable[Rendered], skip_tests: bool, warn: Callable[[str], None]
) -> tuple[list[Manifest], list[Manifest]]:
    """Return the ordinary manifests and the hooks in the templates' outputs, each by kind."""
    ordinary: list[tuple[str, Manifest]] = []
    hooks: list[tuple[str, Manifest]] = []
    for output in outputs:
        if output.is_notes:
            continue
        for manifest in _split(output.file, output.text):
            kind, events = _read_head(manifest)
            if events is None:
                ordinary.append((kind, manifest))
            elif unknown := events - _EVENTS:
                warn(f"{output.file}: a {kind} is left out, as Helm has no hook {min(unknown)!r}")
            elif not (skip_tests and events & _TEST_EVENTS):
                hooks.append((kind, manifest))
    return _by_kind(ordinary), _by_kind(hooks)


def _split(template: str, output: str) -> Iterator[Manifest]:
    """Cut at every line that starts with `---`, even within a quoted string, as Helm does."""
    body = output.lstrip()
    line = output.count("\n", 0, len(output) - len(body))
    pieces = _SEPARATOR.split("\n" + body)
    for index, piece in enumerate(pieces):
        text = piece.lstrip()
        if text and index % 2 == 0:
            first_line = line + piece.count("\n", 0, len(piece) - len(text))
            # Only the last piece keeps its trailing space, which a block scalar may take in.
            if index < len(pieces) - 1:
                text = text.rstrip("\t\n\f\r ")
            yield Manifest(template, text + "\n", first_line)
        line += piece.count("\n")


def _read_head(manifest: Manifest) -> tuple[str, set[str] | None]:
    """Return a manifest's kind and, if it is a hook, its events. Refuse what Helm refuses."""

    def mapping(node: Any, what: str) -> dict[str, Any]:
        if isinstance(node, dict):
            return node
        if yaml.is_null(node):
            return {}
        raise ChartError(f"in its output, {what} is not a mapping", manifest.template)

    def text(node: Any, what: str) -> str:
        if isinstance(node, dict | list):
            raise ChartError(f"in its output, {what} is not a string", manifest.template)
        return yaml.text_at(node)

    body = mapping(manifest.documents[0].value if manifest.documents else None, "a document")
    metadata = mapping(body.get("metadata"), "metadata")
    text(body.get("apiVersion"), "apiVersion")
    text(metadata.get("name"), "metadata.name")
    annotations = {
        key: text(value, f"the annotation {key}")
        for key, value in mapping(metadata.get("annotations"), "metadata.annotations").items()
    }
    hook = annotations.get("helm.sh/hook")
    events = None if hook is None else {event.strip().lower() for event in hook.split(",")}
    return text(body.get("kind"), "kind"), events


def _by_kind(entries: list[tuple[str, Manifest]]) -> list[Manifest]:
    """Known kinds come first, in the order that Helm installs them; the others by name."""
    entries.sort(key=lambda entry: (_RANK_OF_KIND.get(entry[0], len(_RANK_OF_KIND)), entry[0]))
    return [manifest for _, manifest in entries]
