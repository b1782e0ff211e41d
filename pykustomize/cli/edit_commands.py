"""The commands under `edit add`, `edit set` and `edit remove`, and their flags."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from pykustomize.commands.edit import changes, generators, pairs, patches
from pykustomize.kustomize.generators.base import BEHAVIORS
from pykustomize.kustomize.kustomization import BUILD_METADATA

_Flags = Mapping[str, Mapping[str, Any]]
"""For each flag, by its spellings, the keywords of `add_argument`."""


class Command(NamedTuple):
    change: Callable[..., None]
    """It is given the file, the operands, and the flags as keywords."""
    operand: str
    """It ends in "..." if there may be several, and is empty if there is none."""
    description: str
    """Its first line is the summary."""
    example: str
    flags: _Flags = MappingProxyType({})


def _switch(purpose: str, **more: Any) -> dict[str, Any]:
    return {"help": purpose, "action": "store_true"} | more


def _option(value: str, purpose: str, **more: Any) -> dict[str, Any]:
    return {"metavar": value, "help": purpose, "default": ""} | more


def _repeated(value: str, purpose: str) -> dict[str, Any]:
    return _option(value, f"{purpose}; may be repeated", action="append", default=[])


_FORCE = {"-f --force": _switch("replace a value that is there already")}
_IGNORE = {"-i --ignore-non-existence": _switch("allow a key that is not there")}
_LABEL_REACH = {
    "--without-selector": _switch("add to `labels`, which leaves selectors alone"),
    "--include-templates": _switch("with --without-selector, label pod templates too"),
}
_PATCH = {
    "--path": _option("PATH", "the file that holds the patch"),
    "--patch": _option("TEXT", "the patch itself"),
    **{
        f"--{part}": _option(part.upper(), f"the target's {part}")
        for part in ("group", "version", "kind", "name", "namespace")
    },
    "--label-selector": _option("SELECTOR", "the target's labels"),
    "--annotation-selector": _option("SELECTOR", "the target's annotations"),
}
_NAMESPACE = {"--namespace": _option("NAMESPACE", "the entry's namespace")}
_ADD_DATA = _NAMESPACE | {
    "--from-literal": _repeated("KEY=VALUE", "a key and its value"),
    "--from-file": _repeated("[KEY=]PATH,...", "files, each under its name or KEY"),
    "--from-env-file": _option("PATH", "a file of KEY=VALUE lines"),
    "--disableNameSuffixHash": _switch("add no hash to the name", dest="disable_name_suffix_hash"),
}
_SET_DATA = _NAMESPACE | {
    "--from-literal": _repeated("KEY=VALUE", "a key that is there, and its new value"),
    "--new-namespace": _option("NAMESPACE", "move the entry to this namespace"),
}
_BUILD_METADATA = f"\nThe options are {', '.join(BUILD_METADATA)}."
_WILDCARDS = "\nA path may hold the wildcards *, ? and [a-z]."

_ADD = {
    "annotation": Command(
        pairs.add_annotations,
        "KEY:VALUE...",
        "Add to commonAnnotations.",
        "--force owner:payments",
        _FORCE,
    ),
    "base": Command(changes.add_bases, "DIR[,DIR]", "Add folders to resources.", "../base"),
    "buildmetadata": Command(
        changes.add_build_metadata,
        "OPTION[,OPTION]",
        f"Add to buildMetadata.{_BUILD_METADATA}",
        "originAnnotations",
    ),
    "component": Command(
        changes.add_components, "PATH...", f"Add to components.{_WILDCARDS}", "../monitoring"
    ),
    "configmap": Command(
        partial(generators.add_generator, "configMapGenerator"),
        "NAME",
        "Add to configMapGenerator.",
        "settings --from-literal=LOG_LEVEL=info",
        _ADD_DATA | {"--behavior": _option("HOW", ", ".join(BEHAVIORS), choices=("", *BEHAVIORS))},
    ),
    "generator": Command(
        changes.add_generators, "PATH...", f"Add to generators.{_WILDCARDS}", "chart.yaml"
    ),
    "label": Command(
        pairs.add_labels,
        "KEY:VALUE...",
        "Add to commonLabels, or to labels.",
        "--without-selector team:payments",
        _FORCE | _LABEL_REACH,
    ),
    "patch": Command(
        patches.add_patch, "", "Add to patches.", "--path memory.yaml --kind Deployment", _PATCH
    ),
    "resource": Command(
        changes.add_resources,
        "PATH...",
        f"Add to resources.{_WILDCARDS}",
        "service.yaml ../base",
        {"--no-verify": _switch("add the paths as they are, whether or not they exist")},
    ),
    "secret": Command(
        partial(generators.add_generator, "secretGenerator"),
        "NAME",
        "Add to secretGenerator.",
        "login --from-literal=USER=shop",
        _ADD_DATA
        | {
            "--type": _option(
                "TYPE",
                "the type of a new entry (default: Opaque)",
                default="Opaque",
                dest="secret_type",
            )
        },
    ),
    "transformer": Command(
        changes.add_transformers, "PATH...", f"Add to transformers.{_WILDCARDS}", "labels.yaml"
    ),
}
_SET = {
    "annotation": Command(
        pairs.set_annotations, "KEY:VALUE...", "Set commonAnnotations.", "owner:shop"
    ),
    "buildmetadata": Command(
        changes.set_build_metadata,
        "OPTION[,OPTION]",
        f"Replace buildMetadata.{_BUILD_METADATA}",
        "originAnnotations",
    ),
    "configmap": Command(
        partial(generators.set_generator, "configMapGenerator"),
        "NAME",
        "Change an entry of configMapGenerator.",
        "settings --from-literal=MODE=fast",
        _SET_DATA,
    ),
    "image": Command(
        changes.set_images,
        "[NAME=]IMAGE[:TAG][@DIGEST]...",
        "Set the name, tag or digest of images.\n"
        "A * in place of the image, tag or digest keeps what the file has.",
        "nginx:1.27 web=registry.example/web:2.0",
    ),
    "label": Command(pairs.set_labels, "KEY:VALUE...", "Set commonLabels.", "team:shop"),
    "nameprefix": Command(changes.set_name_prefix, "PREFIX", "Set namePrefix.", "prod-"),
    "namespace": Command(changes.set_namespace, "NAMESPACE", "Set namespace.", "prod"),
    "namesuffix": Command(changes.set_name_suffix, "SUFFIX", "Set nameSuffix.", "-- -v2"),
    "replicas": Command(
        changes.set_replicas, "NAME=COUNT...", "Set the replicas of workloads.", "web=3 worker=0"
    ),
    "secret": Command(
        partial(generators.set_generator, "secretGenerator"),
        "NAME",
        "Change an entry of secretGenerator.",
        "login --new-namespace prod",
        _SET_DATA,
    ),
}
_REMOVE = {
    "annotation": Command(
        pairs.remove_annotations, "KEY[,KEY]", "Remove from commonAnnotations.", "-i owner", _IGNORE
    ),
    "buildmetadata": Command(
        changes.remove_build_metadata,
        "OPTION[,OPTION]",
        f"Remove from buildMetadata.{_BUILD_METADATA}",
        "originAnnotations",
    ),
    "configmap": Command(
        partial(generators.remove_generators, "configMapGenerator"),
        "NAME[,NAME]",
        "Remove from configMapGenerator.",
        "settings",
        _NAMESPACE,
    ),
    "label": Command(
        pairs.remove_labels, "KEY[,KEY]", "Remove from commonLabels.", "-i team", _IGNORE
    ),
    "patch": Command(
        patches.remove_patch,
        "",
        "Remove from patches.\nThe flags must give the whole entry.",
        "--path memory.yaml --kind Deployment",
        _PATCH,
    ),
    "resource": Command(
        changes.remove_resources, "PATH...", f"Remove from resources.{_WILDCARDS}", "'old/*.yaml'"
    ),
    "secret": Command(
        partial(generators.remove_generators, "secretGenerator"),
        "NAME[,NAME]",
        "Remove from secretGenerator.",
        "login",
        _NAMESPACE,
    ),
    "transformer": Command(
        changes.remove_transformers,
        "PATH...",
        f"Remove from transformers.{_WILDCARDS}",
        "labels.yaml",
    ),
}
GROUPS = {
    "add": ("Add to a list or a mapping.", _ADD),
    "set": ("Set a field, or change an entry.", _SET),
    "remove": ("Remove from a list or a mapping.", _REMOVE),
}
