"""What each deprecated field of a kustomization becomes, but for `vars`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pykustomize import yaml
from pykustomize.commands.edit.draft import Draft
from pykustomize.commands.edit.file import Fields
from pykustomize.kube.documents import is_inline
from pykustomize.kustomize.kustomization import DEPRECATED

_GENERATORS = ("configMapGenerator", "secretGenerator")
_LEGACY_CHARTS = "helmChartInflationGenerator"
_CHART_KEYS = {
    "chartName": "name",
    "chartVersion": "version",
    "chartRepoUrl": "repo",
    "releaseNamespace": "namespace",
    "values": "valuesFile",
    "valuesLocal": "valuesInline",
}
_CHART_GLOBALS = {"chartHome": "chartHome", "helmHome": "configHome"}
_IGNORED_CHART_KEYS = ("chartRepoName", "helmBin", "extraArgs")


def deprecated_fields(fields: Fields) -> list[str]:
    """Return those that a kustomization has."""
    found = [name for name in DEPRECATED if fields.has(name)]
    entries = [Fields(tree) for field in _GENERATORS for tree in fields.items(field)]
    return found + ["env"] * any(entry.has("env") for entry in entries)


def modernize(draft: Draft, move_json_patches: Callable[[Draft], None]) -> None:
    """`move_json_patches` is one of JSON_PATCH_MOVES."""
    for name, convert in (_CONVERSIONS | {"patchesJson6902": move_json_patches}).items():
        if draft.fields.get(name):
            convert(draft)
    for name, successor in DEPRECATED.items():
        if draft.fields.has(name) and not draft.fields.get(name):
            _convert_empty(draft, name, successor)
    for field in _GENERATORS:
        for index in range(len(draft.fields.items(field))):
            _convert_env(draft, field, index)


def _convert_empty(draft: Draft, name: str, successor: str) -> None:
    """The key is kept where it can be, since entries that are commented out often follow it."""
    if draft.fields.has(successor) or draft.fields.get(name) == {}:
        draft.fields.remove(name)
    else:
        draft.rename(name, successor)


def _append(draft: Draft, source: str, target: str) -> None:
    if draft.fields.has(target):
        draft.move(source, target, draft.fields.items(source))
    else:
        draft.rename(source, target)


def _convert_common_labels(draft: Draft) -> None:
    draft.nest("commonLabels", "pairs", {"includeSelectors": True})
    _append(draft, "commonLabels", "labels")


def _convert_merge_patches(draft: Draft) -> None:
    """They run before `patches`, so they go first. kustomize's fix puts them last."""
    entries = draft.fields.items("patchesStrategicMerge")
    patches = [{"patch" if is_inline(text) else "path": text} if text else None for text in entries]
    draft.move("patchesStrategicMerge", "patches", patches, first=True)


def _convert_charts(draft: Draft) -> None:
    homes: dict[str, str] = {}
    for index, entry in enumerate(map(Fields, draft.fields.items(_LEGACY_CHARTS))):
        homes |= {new: entry.get(old) for old, new in _CHART_GLOBALS.items() if entry.get(old)}
        for old, new in _CHART_KEYS.items():
            if entry.has(old):
                draft.rename(old, new, within=(_LEGACY_CHARTS, index))
        for old in (*_CHART_GLOBALS, *_IGNORED_CHART_KEYS):
            entry.remove(old)
    _append(draft, _LEGACY_CHARTS, "helmCharts")
    if draft.fields.get("helmGlobals") is None:
        draft.fields.set("helmGlobals", homes)


def _convert_env(draft: Draft, field: str, index: int) -> None:
    entry = Fields(draft.fields.get(field)[index])
    if path := entry.get("env"):
        paths = [*entry.items("envs"), path]
        if not entry.has("envs"):
            draft.rename("env", "envs", within=(field, index))
        entry.set("envs", paths)
    entry.remove("env")


_CONVERSIONS: dict[str, Callable[[Draft], None]] = {
    "bases": lambda draft: _append(draft, "bases", "resources"),
    "imageTags": lambda draft: _append(draft, "imageTags", "images"),
    "commonLabels": _convert_common_labels,
    "patchesStrategicMerge": _convert_merge_patches,
    _LEGACY_CHARTS: _convert_charts,
}


def name_before_affixes(name: str, fields: Fields) -> str:
    """Return a resource's name as it was before the kustomization's prefix and suffix."""
    prefix, suffix = fields.get("namePrefix") or "", fields.get("nameSuffix") or ""
    if name.startswith(prefix) and name.endswith(suffix):
        return name.removeprefix(prefix).removesuffix(suffix) or name
    return name


def _to_patches(draft: Draft) -> None:
    _append(draft, "patchesJson6902", "patches")


def _to_patches_with_earlier_targets(draft: Draft) -> None:
    for entry in map(Fields, draft.fields.items("patchesJson6902")):
        target = Fields(entry.get("target"))
        target.set("name", name_before_affixes(target.get("name") or "", draft.fields))
        if target.get("namespace") == draft.fields.get("namespace"):
            target.remove("namespace")
    _to_patches(draft)


def _to_transformers(draft: Draft) -> None:
    entries = enumerate(map(Fields, draft.fields.items("patchesJson6902")), 1)
    configs = [_transformer_config(number, entry) for number, entry in entries]
    draft.move("patchesJson6902", "transformers", configs, first=True)


def _transformer_config(number: int, entry: Fields) -> str:
    config: dict[str, Any] = {
        "apiVersion": "builtin",
        "kind": "PatchTransformer",
        "metadata": {"name": f"json-patch-{number}"},
    }
    config |= {key: entry.get(key) for key in ("path", "patch", "target") if entry.get(key)}
    return yaml.write(config)


JSON_PATCH_MOVES = (_to_patches, _to_patches_with_earlier_targets, _to_transformers)
"""The ways to replace `patchesJson6902`, the plainest first.

It runs after the namespace, the affixes and the labels are set, and `patches` runs before. So a
target may need its earlier name, and a patch of what those set must become a transformer.
"""
