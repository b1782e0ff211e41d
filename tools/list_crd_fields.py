"""Rewrite the lists of fields in testdata/crd-fields/ from published CRDs.

    python tools/list_crd_fields.py CHECKOUT/config/crd/bases/*.yaml

Each kind gets a file with the path of each field below `spec`, in any version that is served.
tests/gitops/test_crd_fields.py then fails until each new field is read, or is known to be harmless.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pykustomize.kube.documents import read_objects

FOLDER = Path(__file__).parent.parent / "testdata" / "crd-fields"


def field_paths(schema: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[str]:
    """The fields of a list's items count as the list's own."""
    if path[-2:] == ("template", "spec") or "template" in path[2:]:
        # An ApplicationSet repeats an Application's fields, and its own template in each generator.
        yield ".".join(path)
    elif "properties" in schema:
        for name, inner in schema["properties"].items():
            yield from field_paths(inner, (*path, name))
    elif "items" in schema:
        yield from field_paths(schema["items"], path)
    else:
        yield ".".join(path)


def main(files: list[str]) -> None:
    for file in files:
        for crd, _ in read_objects(Path(file).read_text("utf-8"), file):
            versions = [each for each in crd["spec"]["versions"] if each["served"]]
            specs = [each["schema"]["openAPIV3Schema"]["properties"]["spec"] for each in versions]
            lines = sorted({f"{path}\n" for spec in specs for path in field_paths(spec)})
            (FOLDER / f"{crd['spec']['names']['kind']}.txt").write_bytes("".join(lines).encode())


if __name__ == "__main__":
    main(sys.argv[1:])
