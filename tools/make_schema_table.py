"""Rewrite pykustomize/kube/builtin_schema.txt from the OpenAPI document that kustomize embeds.

    python tools/make_schema_table.py KUSTOMIZE/kyaml/openapi/kubernetesapi/v1_21_2/swagger.pb

KUSTOMIZE is a checkout of its source, and `DefaultOpenAPI` in openapiinfo.go names the folder.
The document is a protocol buffer of the type `Document` in gnostic's OpenAPIv2.proto.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pykustomize import yaml
from pykustomize.kube import openapi

HEADER = """\
# Scopes and merge keys of Kubernetes {version}, from the OpenAPI document that kustomize embeds.
# Written by tools/make_schema_table.py. Only fields that lead to a merged list are here.
#
# scope  API-VERSION  KIND   cluster|namespace
# kind   API-VERSION  KIND   DEFINITION
# field  DEFINITION   FIELD  [MERGE,KEYS] of a merged list  DEFINITION of its value or elements
"""


# The numbers of the fields that the table needs, by message.
DOCUMENT_INFO, DOCUMENT_PATHS, DOCUMENT_DEFINITIONS = 2, 8, 9
INFO_VERSION = 2
PATHS_PATH = 2
PATH_GET = 2
OPERATION_EXTENSIONS = 13
SCHEMA_REF, SCHEMA_TYPE, SCHEMA_ITEMS, SCHEMA_PROPERTIES, SCHEMA_EXTENSIONS = 1, 22, 23, 25, 31
ANY_YAML = 2
# Of a message that wraps a list, and of one that is a name and a value.
ELEMENTS, NAME, VALUE = 1, 1, 2

VARINT, FIXED_64, WITH_LENGTH, FIXED_32 = 0, 1, 2, 5


class Message:
    """The fields of a protocol buffer that are strings or messages."""

    def __init__(self, data: bytes) -> None:
        self.fields: dict[int, list[bytes]] = defaultdict(list)
        stream = BytesIO(data)
        while stream.tell() < len(data):
            number, wire_type = divmod(read_varint(stream), 8)
            if wire_type == WITH_LENGTH:
                self.fields[number].append(stream.read(read_varint(stream)))
            elif wire_type == VARINT:
                read_varint(stream)
            else:
                stream.read({FIXED_64: 8, FIXED_32: 4}[wire_type])

    def child(self, number: int) -> "Message":
        return Message(b"".join(self.fields[number]))

    def text(self, number: int) -> str:
        return b"".join(self.fields[number]).decode()

    def named(self, number: int) -> dict[str, "Message"]:
        return {pair.text(NAME): pair.child(VALUE) for pair in map(Message, self.fields[number])}


def read_varint(stream: BytesIO) -> int:
    [byte] = stream.read(1)
    return byte if byte < 128 else byte - 128 + 128 * read_varint(stream)


def extensions(message: Message, number: int) -> dict[str, Any]:
    texts = {name: value.text(ANY_YAML) for name, value in message.named(number).items()}
    return {name: yaml.read(text, yaml.CONFIG) for name, text in texts.items()}


def definitions(schemas: Message) -> dict[str, openapi.Definition]:
    return {name: definition_of(schema) for name, schema in schemas.named(ELEMENTS).items()}


def definition_of(schema: Message) -> openapi.Definition:
    definition = extensions(schema, SCHEMA_EXTENSIONS)
    definition["$ref"] = schema.text(SCHEMA_REF)
    definition["type"] = schema.child(SCHEMA_TYPE).text(ELEMENTS)
    definition["properties"] = definitions(schema.child(SCHEMA_PROPERTIES))
    if definition["type"] == "array":
        definition["items"] = definition_of(schema.child(SCHEMA_ITEMS).child(ELEMENTS))
    return definition


def read_api(document: Message) -> openapi.Api:
    paths = {
        path: {"get": extensions(item.child(PATH_GET), OPERATION_EXTENSIONS)}
        for path, item in document.child(DOCUMENT_PATHS).named(PATHS_PATH).items()
    }
    return openapi.read_document(
        {"paths": paths, "definitions": definitions(document.child(DOCUMENT_DEFINITIONS))}
    )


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
    with open(path, "rb") as source:
        document = Message(source.read())
    rows = list(table_rows(read_api(document)))
    with open(openapi.TABLE_PATH, "w", encoding="ascii", newline="\n") as table:
        table.write(HEADER.format(version=document.child(DOCUMENT_INFO).text(INFO_VERSION)))
        table.writelines(" ".join(row) + "\n" for row in rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
