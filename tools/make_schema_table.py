"""Rewrite pykustomize/kube/builtin_schema.txt from a Kubernetes OpenAPI v2 document.

    python tools/make_schema_table.py swagger.json

The table must describe the Kubernetes release that kustomize embeds, not the newest one. That is
`DefaultOpenAPI` in kustomize's kyaml/openapi/kubernetesapi/openapiinfo.go. A cluster of that
release serves the document: `kubectl get --raw /openapi/v2 > swagger.json`.
"""

import json
import sys
from collections.abc import Iterator

from pykustomize.kube import openapi

HEADER = """\
# Scopes and merge keys of Kubernetes {version}, from the OpenAPI document that kustomize embeds.
# Written by tools/make_schema_table.py. Only fields that lead to a merged list are here.
#
# scope  API-VERSION  KIND   cluster|namespace
# kind   API-VERSION  KIND   DEFINITION
# field  DEFINITION   FIELD  [MERGE,KEYS] of a merged list  DEFINITION of its value or elements
"""


def referred_name(definition: openapi.Definition) -> str:
    reference: str = definition.get("items", definition).get("$ref", "")
    return reference.removeprefix(openapi.REFERENCE_PREFIX)


def field_rows(api: openapi.Api, useful: set[str]) -> Iterator[tuple[str, str, str, str]]:
    """Yield each field that is a merged list or holds one of the useful definitions."""
    for owner, definition in sorted(api.definitions.items()):
        for field, value in sorted(openapi.part(definition, "properties").items()):
            name = referred_name(value) if referred_name(value) in useful else "-"
            keys = openapi.merge_keys(value)
            if value.get("type") == "array":
                # A patch replaces any other list whole, so its elements never matter.
                if keys is not None:
                    yield owner, field, f"[{','.join(keys)}]", name
            elif name != "-":
                yield owner, field, "-", name


def table_rows(api: openapi.Api) -> Iterator[tuple[str, ...]]:
    useful: set[str] = set()
    while (found := {row[0] for row in field_rows(api, useful)}) != useful:
        useful = found
    for key, cluster_scoped in sorted(api.cluster_scoped.items()):
        yield "scope", *key, "cluster" if cluster_scoped else "namespace"
    for key, name in sorted(api.kinds.items()):
        if name in useful:
            yield "kind", *key, name
    for row in field_rows(api, useful):
        yield "field", *row


def main(path: str) -> None:
    with open(path, encoding="utf-8") as source:
        document = json.load(source)
    rows = list(table_rows(openapi.read_document(document)))
    with open(openapi.TABLE_PATH, "w", encoding="ascii", newline="\n") as table:
        table.write(HEADER.format(version=document["info"]["version"]))
        table.writelines(" ".join(row) + "\n" for row in rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
