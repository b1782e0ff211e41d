"""The suffix that makes a generated object's name change with its content."""

from typing import Any

from pykustomize import yaml
from pykustomize.kube.fields import is_scalar, set_text
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer

# Without vowels and look-alikes, a suffix cannot spell a word.
_SAFE_CHARACTERS = str.maketrans("013ae", "ghkmt")
# The fields that are always hashed, and the one that is hashed only if it is a mapping.
_HASHED_FIELDS = {"ConfigMap": (["data"], "binaryData"), "Secret": (["data", "type"], "stringData")}


class HashTransformer(Transformer):
    def apply(self, resources: ResourceSet, context: Context) -> None:
        for resource in resources:
            if resource.lineage.needs_hash:
                resource.remember_id()
                set_text(resource.metadata, "name", f"{resource.id.name}-{_hash(resource)}")
                resources.refresh(resource)


def _hash(resource: Resource) -> str:
    from hashlib import sha256

    kind, body = resource.id.kind, resource.body
    if kind not in _HASHED_FIELDS:
        raise resource.error(
            f"{resource.id} asks for a name hash, which only ConfigMaps and Secrets support"
        )
    always, optional = _HASHED_FIELDS[kind]
    # kustomize means to hash the name, but always finds it empty.
    content = {"kind": kind, "name": ""} | {key: _hashed_form(body.get(key, "")) for key in always}
    if type(body.get(optional)) is dict:
        content[optional] = body[optional]
    return sha256(yaml.write_json(content).encode()).hexdigest()[:10].translate(_SAFE_CHARACTERS)


def _hashed_form(node: Any) -> Any:
    if is_scalar(node):
        return yaml.text_of(node)
    return node if type(node) is dict else None
