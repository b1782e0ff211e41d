"""Stand-ins for what cannot be known offline: SOPS values, and data that only a cluster has."""

import base64
import hashlib
import re
from collections.abc import Mapping
from typing import Any

from pykustomize import yaml
from pykustomize.errors import InputError
from pykustomize.kube.fields import Tree, texts_in
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import option_name

MARK = "PLACEHOLDER_"
_ENCRYPTED = r"ENC\[AES256_GCM,[^\]\s]*\]"
# In base64, SOPS output could start at any of three offsets.
_MAY_BE_ENCRYPTED = r"ENC\[AES256_GCM,|RU5DW0FFUzI1Nl9HQ00|VOQ1tBRVMyNTZfR0NN|FTkNbQUVTMjU2X0dDT"


def placeholder(name: str) -> str:
    return MARK + re.sub(r"\W", "_", name, flags=re.ASCII)


def without_ciphertext(text: str, name: str) -> str:
    """A placeholder ends in a hash of the ciphertext, so that `diff` shows when that changes."""

    def replace(found: re.Match[str]) -> str:
        return f"{placeholder(name)}_{hashlib.sha256(found[0].encode()).hexdigest()[:6]}"

    return re.sub(_ENCRYPTED, replace, text)


def data_of(holder: Resource) -> dict[str, str]:
    """Return the texts in a ConfigMap or a Secret, with placeholders for encrypted values."""
    data = _texts(holder, "data")
    if holder.id.kind == "Secret":
        with holder.place:
            data = {key: _decoded(text, key) for key, text in data.items()}
        data |= _texts(holder, "stringData")
    return {key: _plain_file(text, key) for key, text in data.items()}


def _texts(holder: Resource, field: str) -> dict[str, str]:
    """Kubernetes stores a null as empty text."""
    return {key: yaml.text_at(holder.body, field, key) for key in texts_in(holder.body.get(field))}


def _decoded(text: str, key: str) -> str:
    if text.startswith("ENC["):
        return text
    try:
        data = base64.b64decode(re.sub(r"[\r\n]", "", text), validate=True)
    except ValueError:
        raise InputError(f"the key {key} of a Secret's data is not base64") from None
    return data.decode(errors="replace")


def _plain_file(text: str, key: str) -> str:
    """A value may be a whole file that SOPS encrypted, as from a secretGenerator."""
    if not re.search(_ENCRYPTED, text) or re.fullmatch(_ENCRYPTED, text):
        return without_ciphertext(text, key)
    try:
        tree = yaml.read(text, yaml.RESOURCE)
    except InputError:
        tree = None
    if not _is_sops_document(tree):
        return without_ciphertext(text, key)
    del tree["sops"]
    return yaml.write(_plain_tree(tree, key))


def _is_sops_document(tree: Any) -> bool:
    return bool(yaml.text_at(tree, "sops", "mac"))


def _plain_tree(node: Any, name: str) -> Any:
    if type(node) is dict:
        return {key: _plain_tree(value, key) for key, value in node.items()}
    if type(node) is list:
        return [_plain_tree(item, name) for item in node]
    is_encrypted = isinstance(node, str) and node.startswith("ENC[")
    return without_ciphertext(node, name) if is_encrypted else node


def is_encrypted(resource: Resource) -> bool:
    if resource.id.kind == "Secret" and re.search(
        _MAY_BE_ENCRYPTED, str(resource.body.get("data"))
    ):
        return True
    return _is_sops_document(resource.body)


class Decryption(Transformer):
    """`supplied` maps each encrypted resource to its decrypted form, if that is at hand."""

    supplied: Any

    def apply(self, resources: ResourceSet, context: Context) -> None:
        twins: Mapping[Resource, Resource | None] = self.supplied
        for resource, twin in twins.items():
            if twin is None:
                effect = f"values are placeholders; {option_name('supply')} can give the plain ones"
                context.report.warn_alike(
                    f"{resource.place}: {resource.id} is encrypted with SOPS, so its {effect}",
                    str(resource.id),
                    f"are encrypted with SOPS, so their {effect}",
                )
                resource.body = _with_placeholders(resource)
            else:
                kept = {key: resource.body[key] for key in ("apiVersion", "metadata")}
                resource.body = _plain_tree(twin.body | kept, "")
            resources.refresh(resource)


def _with_placeholders(resource: Resource) -> Tree:
    body: Tree = _plain_tree({k: v for k, v in resource.body.items() if k != "sops"}, "")
    if resource.id.kind == "Secret" and type(body.get("data")) is dict:
        for key, text in data_of(resource).items():
            if key.startswith("sops_"):  # what SOPS adds to a .env file
                body["data"].pop(key, None)
            elif key in body["data"] and MARK in text:
                body["data"][key] = base64.b64encode(text.encode()).decode()
    return body
