"""The annotations by which an object of a ResourceSet gets data from ConfigMaps and Secrets."""

import base64
import hashlib

from pykustomize import yaml
from pykustomize.base.trees import mapping_at, mappings_in
from pykustomize.errors import InputError
from pykustomize.gitops.flux.inputs import OPERATOR_GROUP
from pykustomize.gitops.flux.references import COPY_FROM, find_holder
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import MARK, data_of, placeholder
from pykustomize.kube.fields import texts_in
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name

_CHECKSUM = f"{OPERATOR_GROUP}/checksum"
_FROM_KUBECONFIG = f"{OPERATOR_GROUP}/convertKubeConfigFrom"
_HOLDERS = ("ConfigMap", "Secret")


def borrow_data(resources: list[Resource], following: Following) -> None:
    """Change the bodies of resources that no observer has seen yet."""
    holders = [each for each in resources if each.id.kind in _HOLDERS and not each.id.group]
    for holder in holders:
        with holder.place:
            if COPY_FROM in holder.annotations:
                _copy_data(holder, following)
        if holder.id.kind == "ConfigMap" and _FROM_KUBECONFIG in holder.annotations:
            unknown = {key: placeholder(key) for key in ("address", "ca.crt")}
            holder.body["data"] = unknown | mapping_at(holder.body, "data")
            _warn(holder, "placeholders for what a kubeconfig gives", following)
    own = {f"{each.id.kind}/{each.id.namespace}/{each.id.name}": each for each in holders}
    for resource in resources:
        for _, mapping in list(mappings_in(resource.body)):
            annotations = mapping_at(mapping, "metadata", "annotations")
            if references := yaml.text_at(annotations, f"{_CHECKSUM}From"):
                with resource.place:
                    annotations[_CHECKSUM] = _checksum(references, own, following)
                if MARK in annotations[_CHECKSUM]:
                    _warn(resource, f"a placeholder for the checksum of {references}", following)


def _copy_data(copy: Resource, following: Following) -> None:
    kind, reference = copy.id.kind, copy.annotations[COPY_FROM]
    if reference.count("/") != 1:
        raise InputError(f"{COPY_FROM} must be NAMESPACE/NAME")
    namespace, name = reference.split("/")
    original = find_holder(kind, namespace, name, following)
    if original is None:
        advice = f"{option_name('supply')} can add that"
        _warn(copy, f"no data, for lack of the {kind} {reference}; {advice}", following)
    elif kind == "Secret":
        copy.body.setdefault("type", yaml.text_at(original.body, "type") or "Opaque")
        copy.body["stringData"] = following.data_from(original)
    else:
        copy.body["data"] = following.data_from(original)
        if binary_data := texts_in(original.body.get("binaryData")):
            following.budget.spend(sum(map(len, binary_data.values())))
            copy.body["binaryData"] = binary_data


def _checksum(references: str, own: dict[str, Resource], following: Following) -> str:
    """Hash each reference with its keys and values. If a value is unknown, so is the hash."""
    pieces: list[bytes] = []
    for reference in filter(None, map(str.strip, references.split(","))):
        kind, *names = reference.split("/")
        if kind not in _HOLDERS or len(names) != 2:
            raise InputError(f"{_CHECKSUM}From takes ConfigMaps and Secrets as KIND/NAMESPACE/NAME")
        holder = own.get(reference) or find_holder(kind, names[0], names[1], following)
        data = _bytes_in(holder) if holder else {"": MARK.encode()}
        following.budget.spend(sum(map(len, data.values())))
        pieces.append(reference.encode())
        pieces += (piece for key in sorted(data) for piece in (key.encode(), data[key]))
    digest = hashlib.sha256(b"".join(piece + b"\0" for piece in pieces)).hexdigest()
    is_known = not any(MARK.encode() in piece for piece in pieces)
    return f"sha256:{digest}" if is_known else placeholder(f"checksum_{digest[:6]}")


def _bytes_in(holder: Resource) -> dict[str, bytes]:
    data = {key: text.encode() for key, text in data_of(holder).items()}
    try:
        binary = texts_in(holder.body.get("binaryData")).items()
        return data | {key: base64.b64decode(text) for key, text in binary}
    except ValueError:
        raise holder.place.error("its binaryData is not base64") from None


def _warn(resource: Resource, has: str, following: Following) -> None:
    name = str(resource.id)
    following.report.warn_alike(f"{resource.place}: {name} has {has}", name, f"have {has}")
