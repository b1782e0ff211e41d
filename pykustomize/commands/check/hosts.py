"""Finds the DNS names of Services in a resource's text."""

from __future__ import annotations

import binascii
import re
from collections.abc import Container, Iterator
from typing import Any

from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.references import Reference
from pykustomize.kube.resource import Resource

_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_SERVICE_NAME = re.compile(rf"(?<![\w-])({_LABEL})\.({_LABEL})\.svc(?![\w-])", re.ASCII)
# Without `.svc`, only the host of a URL or of `host:port`, or a whole value, counts as a name.
_SHORT_NAME = re.compile(
    rf"(?:^|//|@|(?<![\w./-])(?=[\w.-]{{3,127}}:\d))({_LABEL})\.({_LABEL})(?=$|[:/])", re.ASCII
)
# With no namespace either, only the host of a URL, or a whole `host:port`.
_BARE_NAME = re.compile(
    rf"://(?:[^\s/@]{{1,200}}@)?({_LABEL})(?![\w.@-]|:[^\s/]{{0,200}}@)|(?:^|=)({_LABEL}):\d{{2,5}}$",
    re.ASCII,
)


def hosts_in(resource: Resource, namespaces: Container[str]) -> Iterator[Reference]:
    """`namespaces` are those known to exist, which tells `web.prod` from `web.conf`."""
    # The names in a CRD are examples in its descriptions.
    if resource.id.kind == "CustomResourceDefinition":
        return
    for path, text in _texts(resource.body, ()):
        is_encoded = resource.id.kind == "Secret" and path[0] == "data"
        for line in (_decoded(text) if is_encoded else text).splitlines():
            if ("." in line or ":" in line) and not line.lstrip().startswith("#"):
                yield from _hosts_in_line(path, line, namespaces)


def _hosts_in_line(path: KeyPath, line: str, namespaces: Container[str]) -> Iterator[Reference]:
    for name, namespace in _SERVICE_NAME.findall(line):
        yield Reference(path, "Service", name, namespace, path, host=f"{name}.{namespace}.svc")
    for name, namespace in _SHORT_NAME.findall(line):
        if namespace in namespaces:
            yield Reference(path, "Service", name, namespace, path, host=f"{name}.{namespace}")
    if "image" not in str(path[-1]).lower():
        for in_url, with_port in _BARE_NAME.findall(line):
            yield Reference(path, "Service", in_url or with_port, host=in_url or with_port)


def _texts(node: Any, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(node, str):
        yield path, node
    elif type(node) is dict or type(node) is list:
        for step, child in node.items() if type(node) is dict else enumerate(node):
            yield from _texts(child, (*path, step))


def _decoded(text: str) -> str:
    try:
        return binascii.a2b_base64(text).decode(errors="replace")
    except ValueError:
        return ""
