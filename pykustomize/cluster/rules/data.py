"""ConfigMaps and Secrets."""

from __future__ import annotations

import base64
import json

from pykustomize.base.trees import KeyPath
from pykustomize.cluster.faults import Fault, is_filled_later
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.tables import EachKey, Faults, Stanza, fields, rule
from pykustomize.limits import MIB

# A Secret of each type needs one key from each group.
_NEEDED_KEYS: dict[str, list[tuple[str, ...]]] = {
    "kubernetes.io/basic-auth": [("username", "password")],
    "kubernetes.io/dockercfg": [(".dockercfg",)],
    "kubernetes.io/dockerconfigjson": [(".dockerconfigjson",)],
    "kubernetes.io/ssh-auth": [("ssh-privatekey",)],
    "kubernetes.io/tls": [("tls.crt",), ("tls.key",)],
}
_ACCOUNT = "kubernetes.io/service-account.name"

fields({"ConfigMap Secret": {"data binaryData stringData": EachKey(forms.DATA_KEY)}})


def _contents(
    holder: Stanza, text_field: str, base64_field: str
) -> dict[str, tuple[KeyPath, bytes]]:
    contents: dict[str, tuple[KeyPath, bytes]] = {}
    for key, text in (holder[base64_field] or {}).items():
        try:
            contents[key] = (base64_field, key), base64.b64decode(text)
        except ValueError:  # which the schema has reported
            contents[key] = (base64_field, key), b""
    for key, text in (holder[text_field] or {}).items():
        contents[key] = (text_field, key), text.encode(errors="replace")
    return contents


def _size_faults(holder: Stanza, contents: dict[str, tuple[KeyPath, bytes]]) -> Faults:
    if sum(len(content) for _, content in contents.values()) > MIB:
        largest, _ = max(contents.values(), key=lambda entry: len(entry[1]))
        yield holder.fault(largest[:1], "must not be over 1 MiB in all", "split the object")


@rule("ConfigMap")
def _config_map(holder: Stanza) -> Faults:
    yield from _size_faults(holder, _contents(holder, "data", "binaryData"))
    for key in holder["binaryData"] or ():
        if key in (holder["data"] or ()):
            yield holder.fault(("binaryData", key), "is in data too", given=("data", key))


@rule("Secret")
def _secret(secret: Stanza) -> Faults:
    contents = _contents(secret, "stringData", "data")
    yield from _size_faults(secret, contents)
    for keys in _NEEDED_KEYS.get(secret["type"], ()):
        if contents.keys().isdisjoint(keys):
            missing = tuple((field, keys[0]) for field in ("data", "stringData"))
            yield Fault(("type",), f"needs the key {' or '.join(keys)}", others=missing)
        elif keys[0].startswith(".docker") and keys[0] in contents:
            path, content = contents[keys[0]]
            if not _may_be_json_object(content.decode(errors="replace")):
                yield secret.fault(path, "must hold a JSON object", given="type")
    is_token = secret["type"] == "kubernetes.io/service-account-token"
    if is_token and not (secret["metadata.annotations"] or {}).get(_ACCOUNT):
        annotation = ("metadata", "annotations", _ACCOUNT)
        yield secret.fault(annotation, "is required with this type", given="type")


def _may_be_json_object(text: str) -> bool:
    try:
        return is_filled_later(text) or isinstance(json.loads(text), dict | None)
    except (ValueError, RecursionError):
        return False
