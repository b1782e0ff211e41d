"""The kustomization file: its fields, and the checks that need no other file."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pykustomize.base.places import Place
from pykustomize.base.records import Record, read_config, records_in
from pykustomize.errors import InputError
from pykustomize.kustomize.transformers.base import ObjectMeta
from pykustomize.kustomize.transformers.sort import SortOptions
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.kustomize.generators.chart_entry import (
        ChartOverride,
        HelmChart,
        HelmGlobals,
        LegacyChart,
    )
    from pykustomize.kustomize.generators.data import (
        ConfigMapGenerator,
        GeneratorOptions,
        SecretGenerator,
    )
    from pykustomize.kustomize.transformers.images import Image
    from pykustomize.kustomize.transformers.labels import Labels
    from pykustomize.kustomize.transformers.patches import PatchTransformer
    from pykustomize.kustomize.transformers.replacements import ReplacementEntry
    from pykustomize.kustomize.transformers.replicas import Replica
    from pykustomize.kustomize.transformers.variables import Var
else:
    # Importing is most of a small build's time, so it pays only for the fields that it uses.
    ChartOverride, HelmChart, HelmGlobals, LegacyChart = records_in(
        "kustomize.generators.chart_entry",
        "ChartOverride",
        "HelmChart",
        "HelmGlobals",
        "LegacyChart",
    )
    ConfigMapGenerator, GeneratorOptions, SecretGenerator = records_in(
        "kustomize.generators.data", "ConfigMapGenerator", "GeneratorOptions", "SecretGenerator"
    )
    [Image] = records_in("kustomize.transformers.images", "Image")
    [Labels] = records_in("kustomize.transformers.labels", "Labels")
    [PatchTransformer] = records_in("kustomize.transformers.patches", "PatchTransformer")
    [ReplacementEntry] = records_in("kustomize.transformers.replacements", "ReplacementEntry")
    [Replica] = records_in("kustomize.transformers.replicas", "Replica")
    [Var] = records_in("kustomize.transformers.variables", "Var")

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
BUILD_METADATA = ("originAnnotations", "transformerAnnotations", "managedByLabel")
_API_VERSIONS = {
    "Kustomization": "kustomize.config.k8s.io/v1beta1",
    "Component": "kustomize.config.k8s.io/v1alpha1",
}
_BUILTIN_SCHEMA_VERSION = "v1.21.2"
DEPRECATED = {
    "bases": "resources",
    "commonLabels": "labels",
    "imageTags": "images",
    "patchesJson6902": "patches",
    "patchesStrategicMerge": "patches",
    "vars": "replacements",
    "helmChartInflationGenerator": "helmCharts",
}
"""Each deprecated field, and the one that replaces it."""


class Kustomization(Record):
    api_version: str
    kind: str
    metadata: ObjectMeta
    resources: list[str]
    bases: list[str]
    components: list[str]
    configurations: list[str]
    crds: list[str]
    openapi: dict[str, str]

    config_map_generator: list[ConfigMapGenerator]
    secret_generator: list[SecretGenerator]
    generator_options: GeneratorOptions
    helm_charts: list[HelmChart]
    helm_chart_overrides: list[ChartOverride]
    helm_globals: HelmGlobals | None
    helm_chart_inflation_generator: list[LegacyChart]
    generators: list[str]

    patches_strategic_merge: list[str]
    patches: list[PatchTransformer]
    namespace: str
    name_prefix: str
    name_suffix: str
    labels: list[Labels]
    common_labels: dict[str, str]
    common_annotations: dict[str, str]
    patches_json6902: list[PatchTransformer]
    replicas: list[Replica]
    images: list[Image]
    image_tags: list[Image]
    replacements: list[ReplacementEntry]
    transformers: list[str]
    validators: list[str]

    vars: list[Var]
    sort_options: SortOptions | None
    build_metadata: list[str]

    @property
    def is_component(self) -> bool:
        return self.kind == "Component"


def find_file(loader: Loader) -> str:
    names = [n for n in FILE_NAMES if loader.files.is_file(loader.path_of(n))]
    if len(names) == 1:
        return names[0]
    folder = loader.display(os.curdir)
    if names:
        raise InputError(f"{folder} holds both {names[0]} and {names[1]}; keep one")
    # A folder that may not be read looks empty, until it is listed.
    for name in loader.files.names_in(loader.root):
        if name.lower().startswith(("kustomization.", "kustomisation.")) and name not in FILE_NAMES:
            raise InputError(f"{folder} holds no kustomization.yaml, only {name}")
    raise InputError(f"{folder} holds no kustomization.yaml")


def load(loader: Loader, warn: Callable[[str], None]) -> tuple[Kustomization, str]:
    """Return the kustomization in a loader's folder, and its file's name."""
    name = find_file(loader)
    text, file = loader.read_text(name), loader.display(name)

    def parse(warn: Callable[[str], None]) -> Kustomization:
        return from_tree(read_config(text, file, warn), Place(file, text), warn)

    key = "kustomization", file, text
    return loader.workspace.parses.get_with_warnings(key, len(text), parse, warn), name


def from_tree(
    tree: Any, place: Place, warn: Callable[[str], None], skips_unknown: bool = False
) -> Kustomization:
    kustomization = Kustomization.read(tree, place, on_unknown=warn if skips_unknown else None)
    _check(kustomization)
    for old, new in DEPRECATED.items():
        if kustomization.has_key(old):
            # Without that option, `labels` would take the labels out of the selectors.
            how = " with `includeSelectors: true`" if new == "labels" else ""
            warn(
                f"{place.child(old)}: {old} is deprecated; use {new}{how}, "
                "as `pykustomize edit fix` does"
            )
    return kustomization


def _check(kustomization: Kustomization) -> None:
    place, kind = kustomization.place, kustomization.kind or "Kustomization"
    given = [name for name, value in kustomization.given().items() if value != ""]
    if set(given) <= {"api_version", "kind"}:
        raise place.error("the kustomization is empty")
    if kind not in _API_VERSIONS:
        raise place.child("kind").error("kind must be Kustomization or Component")
    if kustomization.api_version not in ("", _API_VERSIONS[kind]):
        message = f"the apiVersion of a {kind} must be {_API_VERSIONS[kind]}"
        raise place.child("apiVersion").error(message)
    for entry in kustomization.replacements:
        if not (entry.path or entry.targets):
            raise entry.place.error("a replacement needs targets")
    version = kustomization.openapi.get("version")
    if version and "path" in kustomization.openapi:
        raise place.child("openapi").error("openapi takes a path or a version, not both")
    if version and version != _BUILTIN_SCHEMA_VERSION:
        message = f"the only builtin openapi version is {_BUILTIN_SCHEMA_VERSION}"
        raise place.child("openapi", "version").error(message)
