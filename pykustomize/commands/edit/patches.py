"""The commands that change `patches`."""

from __future__ import annotations

from typing import Any

from pykustomize.commands.edit.file import KustomizationFile
from pykustomize.errors import InputError


def add_patch(file: KustomizationFile, **flags: str) -> None:
    entry, listed = _entry(**flags), file.fields.items("patches")
    if "path" not in entry and "patch" not in entry:
        raise InputError("give the patch with --path or --patch")
    if _meaning(entry) in map(_meaning, listed):
        file.warnings.append("that patch is in patches already")
    else:
        file.fields.set("patches", [*listed, entry])


def remove_patch(file: KustomizationFile, **flags: str) -> None:
    unwanted, listed = _meaning(_entry(**flags)), file.fields.items("patches")
    remaining = [entry for entry in listed if _meaning(entry) != unwanted]
    if remaining == listed:
        file.warnings.append("patches has no entry with exactly that path or text, and that target")
    else:
        file.fields.set("patches", remaining)


def _entry(
    path: str, patch: str, label_selector: str, annotation_selector: str, **identity: str
) -> dict[str, Any]:
    if path and patch:
        raise InputError("give --path or --patch, not both")
    target = identity | {"labelSelector": label_selector, "annotationSelector": annotation_selector}
    return _without_empty({"path": path, "patch": patch, "target": _without_empty(target)})


def _without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _meaning(tree: Any) -> Any:
    """Two entries are the same if they differ only in letter case of keys, and in blank fields."""
    if not isinstance(tree, dict):
        return tree
    return {key.lower(): _meaning(value) for key, value in tree.items() if value not in ("", None)}
