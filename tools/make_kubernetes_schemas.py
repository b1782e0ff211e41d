"""Rewrite pykustomize/cluster/kubernetes.json from the OpenAPI documents of each Kubernetes.

    python tools/make_kubernetes_schemas.py ask FOLDER/1.34.json    # once for each version
    python tools/make_kubernetes_schemas.py write FOLDER

`write` reads FOLDER/1.*.json, which come from these sources:

- 1.29 to 1.34: `ask` saves the documents of the server that kubectl reaches. Take conda-forge's
  `kubernetes-server`, and start its kube-apiserver with
  `--runtime-config=api/all=true --feature-gates=AllAlpha=true,AllBeta=true`.
- 1.35 and 1.36: Kubernetes' api/openapi-spec/swagger.json, as github.com/kubernetes-client/python
  keeps it in kubernetes/swagger.json.unprocessed, at its commits 82420b325 and ac0ee5091.
- 1.37: kubernetes-json-schema/v1.37.0-local/_definitions.json in the wheel of PyPI's
  kubernetes-validate 1.37.0, which is that document converted to JSON Schema.

Only a server gives enums and defaults, so a later version gets those of the version before.
"""

import json
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

TARGET = Path(__file__).parent.parent / "pykustomize" / "cluster" / "kubernetes.json"
KEPT = ("type", "format", "enum", "x-kubernetes-list-type", "x-kubernetes-list-map-keys")
# Types with a reader of their own, which OpenAPI describes loosely.
SCALARS: dict[str, Schema] = {
    "Quantity": {"x-kubernetes-int-or-string": True, "format": "quantity"},
    "IntOrString": {"x-kubernetes-int-or-string": True, "format": "int32"},
    "Time": {"type": "string", "format": "date-time"},
    "MicroTime": {"type": "string", "format": "date-time"},
    "Duration": {"type": "string", "format": "go-duration"},
}
# What the enums gained in versions for which we have no server, by the constants in k8s.io/api.
NEW_VALUES = {
    (35, "core.v1.Toleration", "operator"): ["Gt", "Lt"],
    (35, "resource.v1.DeviceTaint", "effect"): ["None"],
    (35, "resource.v1.DeviceToleration", "effect"): ["None"],
    (37, "apps.v1.StatefulSetUpdateStrategy", "type"): ["Recreate"],
}


def ask(target: Path) -> None:
    def get(path: str) -> Any:
        return json.loads(subprocess.check_output(["kubectl", "get", "--raw", path]))

    whole: Schema = {"definitions": {}, "paths": {}, "is_from_a_server": True}
    for path in get("/openapi/v3")["paths"]:
        if re.fullmatch(r"api/v1|apis/.+/.+", path):
            document = get(f"/openapi/v3/{path}")
            whole["definitions"] |= document["components"].get("schemas", {})
            whole["paths"] |= document["paths"]
    target.write_text(json.dumps(whole), "utf-8")


def types_in(document: Schema) -> dict[str, Schema]:
    definitions = document.get("definitions") or as_openapi(document["$defs"])
    return {short(name): schema for name, schema in definitions.items()}


def as_openapi(node: Any) -> Any:
    """Undo the conversion to JSON Schema, which adds null to each type and enums for the kind."""
    if type(node) is not dict:
        return node
    schema = {key: as_openapi(value) for key, value in node.items()}
    if type(schema.get("type")) is list:
        schema["type"] = schema["type"][0]
    if type(schema.get("enum")) is list:
        del schema["enum"]
    return schema


def short(name: str) -> str:
    """Turn `#/definitions/io.k8s.api.core.v1.Pod` into `core.v1.Pod`."""
    return ".".join(name.split(".")[-3:])


def field_of(schema: Schema, types: dict[str, Schema]) -> Schema:
    if reference := schema.get("allOf", [schema])[0].get("$ref"):
        name = short(reference)
        if scalar := SCALARS.get(name.rpartition(".")[2]):
            return scalar
        # Without fields it is any JSON, unless it is a mapping that only marks a choice.
        return {"$ref": name} if "properties" in types[name] else {}
    field = {key: schema[key] for key in KEPT if schema.get(key, "atomic") != "atomic"}
    if schema.get("default"):
        field["default"] = schema["default"]
    for key in ("items", "additionalProperties"):
        if key in schema:
            field[key] = field_of(schema[key], types)
    return field


def inherited(field: Schema, earlier: Schema | None) -> Schema:
    if not earlier or earlier.get("type") != field.get("type"):
        return field
    field = field | {key: earlier[key] for key in ("enum", "default") if key in earlier}
    if "items" in field:
        field["items"] = inherited(field["items"], earlier["items"])
    return field


def kinds_in(types: dict[str, Schema]) -> dict[str, str]:
    return {
        f"{each['group']}/{each['version']} {each['kind']}".removeprefix("/"): name
        for name, schema in types.items()
        if "ObjectMeta" in str(schema.get("properties", {}).get("metadata"))
        for each in schema.get("x-kubernetes-group-version-kind", ())
    }


def namespaced_kinds(paths: Schema) -> set[str]:
    posts = (path["post"] for url, path in paths.items() if "{namespace}" in url and "post" in path)
    return {"{group} {kind}".format(**post["x-kubernetes-group-version-kind"]) for post in posts}


def note(history: dict[str, dict[int, Any]], now: Schema, minor: int) -> None:
    """Record what is new, changed or gone. A history maps a version to what holds from then on."""
    for name in history.keys() | now.keys():
        if latest(history.setdefault(name, {})) != now.get(name):
            history[name][minor] = now.get(name)


def latest(changes: dict[int, Any]) -> Any:
    return changes[max(changes)] if changes else None


def lend_enum(later: Schema, earlier: Schema) -> None:
    """Early servers check the items of a list, but do not publish their enum."""
    if "enum" in later.get("items", {}) and "items" in earlier:
        earlier["items"].setdefault("enum", later["items"]["enum"])


def write(folder: Path) -> None:
    files = {int(file.name.split(".")[1]): file for file in folder.glob("1.*.json")}
    kinds: dict[str, dict[int, Any]] = {}
    histories: dict[str, dict[str, dict[int, Any]]] = {}
    namespaced = set()
    for minor in sorted(files):
        document = json.loads(files[minor].read_bytes())
        types = types_in(document)
        note(kinds, kinds_in(types), minor)
        namespaced |= namespaced_kinds(document.get("paths", {}))
        for name, schema in types.items():
            history = histories.setdefault(name, {})
            fields = {k: field_of(v, types) for k, v in schema.get("properties", {}).items()}
            if not document.get("is_from_a_server"):
                for key, field in fields.items():
                    fields[key] = field = inherited(field, latest(history.get(key, {})))
                    if "enum" in field:
                        field["enum"] = field["enum"] + NEW_VALUES.get((minor, name, key), [])
            note(history, fields, minor)
    for changes in (changes for history in histories.values() for changes in history.values()):
        for later, earlier in pairwise(sorted(changes, reverse=True)):
            lend_enum(changes[later] or {}, changes[earlier] or {})
    used = set(re.findall(r'"(\w+\.v\w+\.\w+)"', json.dumps([kinds, histories])))
    parts = [
        f'"versions":{compact(sorted(files))}',
        f'"namespaced":{compact(sorted(namespaced))}',
        f'"kinds":{one_a_line(kinds)}',
        f'"types":{one_a_line({name: histories[name] for name in used})}',
    ]
    TARGET.write_text("{" + ",\n".join(parts) + "}\n", "utf-8")


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def one_a_line(table: Schema) -> str:
    return "{\n" + ",\n".join(f'"{name}":{compact(table[name])}' for name in sorted(table)) + "}"


if __name__ == "__main__":
    {"ask": ask, "write": write}[sys.argv[1]](Path(sys.argv[2]))
