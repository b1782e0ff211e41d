"""Rewrite pykustomize/cluster/custom_kinds.json from the CRDs that Flux and Argo CD publish.

    python tools/make_custom_kinds.py FILE...

Give it config/crd/bases/*.yaml of each Flux controller and of Flux Operator, and
manifests/crds/*-crd.yaml of Argo CD, each at its newest release. It keeps no prose and no `status`.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from pykustomize import yaml
from pykustomize.base.trees import mappings_in
from pykustomize.cluster.custom_definitions import bare_schema
from pykustomize.cluster.structure import KEEPS_UNKNOWN

TARGET = Path(__file__).parent.parent / "pykustomize" / "cluster" / "custom_kinds.json"
LEAST_SHARED_CHARACTERS = 80
# Flux Operator adds these to what an Alert or a Receiver may name, when it installs Flux.
OPERATOR_KINDS = ["FluxInstance", "ResourceSet", "ResourceSetInputProvider"]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def bare_version(version: dict[str, Any]) -> dict[str, Any]:
    schema = bare_schema(version["schema"]["openAPIV3Schema"])
    if "status" in schema["properties"]:
        schema["properties"]["status"] = {"type": "object", KEEPS_UNKNOWN: True}
    kept = {
        key: version[key] for key in ("name", "served", "storage", "subresources") if key in version
    }
    return kept | {"schema": {"openAPIV3Schema": schema}}


def bare_crd(spec: dict[str, Any]) -> dict[str, Any]:
    versions = [bare_version(version) for version in spec["versions"] if version["served"]]
    if spec["names"]["kind"] in ("Alert", "Receiver"):
        for path, field in mappings_in(versions):
            if path[-1:] == ("kind",) and "HelmRelease" in field.get("enum", ()):
                field["enum"] = field["enum"] + OPERATOR_KINDS
    names = {"kind": spec["names"]["kind"]}
    return {
        "spec": {
            "group": spec["group"],
            "names": names,
            "scope": spec["scope"],
            "versions": versions,
        }
    }


def write(files: list[str]) -> None:
    given = (yaml.read(Path(file).read_text("utf-8"), yaml.RESOURCE) for file in files)
    crds = sorted((bare_crd(yaml.to_plain(crd)["spec"]) for crd in given), key=compact)
    uses = Counter(compact(mapping) for _, mapping in mappings_in(crds))
    parts: dict[str, int] = {}

    def shared(node: Any) -> Any:
        if type(node) is not dict:
            return [shared(item) for item in node] if type(node) is list else node
        whole, short = compact(node), {key: shared(value) for key, value in node.items()}
        if uses[whole] == 1 or len(compact(short)) < LEAST_SHARED_CHARACTERS:
            return short
        return {"$ref": parts.setdefault(compact({"$part": short}), len(parts))}

    lines = ",\n".join(compact(shared(crd)) for crd in crds)
    TARGET.write_text('{"parts":[\n' + ",\n".join(parts) + f'],\n"crds":[\n{lines}]}}\n', "utf-8")


if __name__ == "__main__":
    write(sys.argv[1:])
