"""The cheap test for `float-text`, which every build pays for."""

from __future__ import annotations

import re
from binascii import a2b_base64
from typing import Any

from pykustomize import helm, yaml
from pykustomize.base.trees import KeyPath

_EXPONENT = r"e\+[0-2]\d"
_BASE64_FIELDS = {"Secret": "data", "ConfigMap": "binaryData"}


def has_exponent(rendering: helm.Rendering) -> bool:
    printed = [manifest for manifest in rendering.manifests if not manifest.is_crd_file]
    texts = [manifest.text for manifest in printed]
    texts += (t for m in printed for d in m.documents for t in decoded_fields(d.value).values())
    return any("e+" in text and re.search(_EXPONENT, text) for text in texts)


def decoded_fields(body: Any) -> dict[KeyPath, str]:
    """Return the text of each field that Kubernetes keeps in base64, by its path."""
    field = _BASE64_FIELDS.get(yaml.text_at(body, "kind"))
    if field is None or not isinstance(body.get(field), dict):
        return {}
    return {(field, key): _decoded(yaml.text_at(value)) for key, value in body[field].items()}


def _decoded(text: str) -> str:
    try:
        return a2b_base64(text).decode(errors="replace")
    except ValueError:
        return ""
