"""`pykustomize edit`: change the kustomization of the working directory."""

from collections.abc import Callable, Sequence
from functools import partial

from pykustomize.cli import edit_fix
from pykustomize.cli.arguments import NONE, ONE, ONE_OR_MORE, Arguments, Command, Flag, Group
from pykustomize.cli.printing import print_warnings
from pykustomize.commands.edit import changes, generators, pairs, patches
from pykustomize.commands.edit.file import open_kustomization
from pykustomize.kustomize.generators.base import BEHAVIORS
from pykustomize.kustomize.kustomization import BUILD_METADATA


def _command(
    change: Callable[..., None],
    operands: str,
    description: str,
    example: str,
    flags: Sequence[Flag] = (),
) -> Command:
    """`change` is given the file, the operands, and the flags as keywords."""

    def run(given: Arguments) -> None:
        with open_kustomization() as file:
            change(file, *given.operands, **given.keywords(flags))
            file.save()
        print_warnings(file.warnings)

    count = ONE_OR_MORE if operands.endswith("...") else ONE if operands else NONE
    return Command(description, run, flags, operands, count, example)


_FORCE = [Flag("force", help="replace a value that is there already", short="f")]
_IGNORE = [Flag("ignore-non-existence", help="allow a key that is not there", short="i")]
_LABEL_REACH = [
    Flag("without-selector", help="add to `labels`, which leaves selectors alone"),
    Flag("include-templates", help="with --without-selector, label pod templates too"),
]
_PATCH = [
    Flag("path", "PATH", "the file that holds the patch"),
    Flag("patch", "TEXT", "the patch itself"),
    *(
        Flag(part, part.upper(), f"the target's {part}")
        for part in ("group", "version", "kind", "name", "namespace")
    ),
    Flag("label-selector", "SELECTOR", "the target's labels"),
    Flag("annotation-selector", "SELECTOR", "the target's annotations"),
]
_NAMESPACE = [Flag("namespace", "NAMESPACE", "the entry's namespace")]
_ADD_DATA = [
    *_NAMESPACE,
    Flag("from-literal", "KEY=VALUE", "a key and its value", is_repeated=True),
    Flag("from-file", "[KEY=]PATH,...", "files, each under its name or KEY", is_repeated=True),
    Flag("from-env-file", "PATH", "a file of KEY=VALUE lines"),
    Flag(
        "disableNameSuffixHash", help="add no hash to the name", keyword="disable_name_suffix_hash"
    ),
]
_SET_DATA = [
    *_NAMESPACE,
    Flag("from-literal", "KEY=VALUE", "a key that is there, and its new value", is_repeated=True),
    Flag("new-namespace", "NAMESPACE", "move the entry to this namespace"),
]
_SECRET_TYPE = Flag(
    "type", "TYPE", "the type of a new entry (default: Opaque)", keyword="secret_type"
)
_BUILD_METADATA = f"\nThe options are {', '.join(BUILD_METADATA)}."
_WILDCARDS = "\nA path may hold the wildcards *, ? and [a-z]."

_ADD = {
    "annotation": _command(
        pairs.add_annotations,
        "KEY:VALUE...",
        "Add to commonAnnotations.",
        "--force owner:payments",
        _FORCE,
    ),
    "base": _command(changes.add_bases, "DIR[,DIR]", "Add folders to resources.", "../base"),
    "buildmetadata": _command(
        changes.add_build_metadata,
        "OPTION[,OPTION]",
        f"Add to buildMetadata.{_BUILD_METADATA}",
        "originAnnotations",
    ),
    "component": _command(
        changes.add_components, "PATH...", f"Add to components.{_WILDCARDS}", "../monitoring"
    ),
    "configmap": _command(
        partial(generators.add_generator, "configMapGenerator"),
        "NAME",
        "Add to configMapGenerator.",
        "settings --from-literal=LOG_LEVEL=info",
        [*_ADD_DATA, Flag("behavior", "HOW", ", ".join(BEHAVIORS), choices=BEHAVIORS)],
    ),
    "generator": _command(
        changes.add_generators, "PATH...", f"Add to generators.{_WILDCARDS}", "chart.yaml"
    ),
    "label": _command(
        pairs.add_labels,
        "KEY:VALUE...",
        "Add to commonLabels, or to labels.",
        "--without-selector team:payments",
        _FORCE + _LABEL_REACH,
    ),
    "patch": _command(
        patches.add_patch, "", "Add to patches.", "--path memory.yaml --kind Deployment", _PATCH
    ),
    "resource": _command(
        changes.add_resources,
        "PATH...",
        f"Add to resources.{_WILDCARDS}",
        "service.yaml ../base",
        [Flag("no-verify", help="add the paths as they are, whether or not they exist")],
    ),
    "secret": _command(
        partial(generators.add_generator, "secretGenerator"),
        "NAME",
        "Add to secretGenerator.",
        "login --from-literal=USER=shop",
        [*_ADD_DATA, _SECRET_TYPE],
    ),
    "transformer": _command(
        changes.add_transformers, "PATH...", f"Add to transformers.{_WILDCARDS}", "labels.yaml"
    ),
}
_SET = {
    "annotation": _command(
        pairs.set_annotations, "KEY:VALUE...", "Set commonAnnotations.", "owner:shop"
    ),
    "buildmetadata": _command(
        changes.set_build_metadata,
        "OPTION[,OPTION]",
        f"Replace buildMetadata.{_BUILD_METADATA}",
        "originAnnotations",
    ),
    "configmap": _command(
        partial(generators.set_generator, "configMapGenerator"),
        "NAME",
        "Change an entry of configMapGenerator.",
        "settings --from-literal=MODE=fast",
        _SET_DATA,
    ),
    "image": _command(
        changes.set_images,
        "[NAME=]IMAGE[:TAG][@DIGEST]...",
        "Set the name, tag or digest of images.\n"
        "A * in place of the image, tag or digest keeps what the file has.",
        "nginx:1.27 web=registry.example/web:2.0",
    ),
    "label": _command(pairs.set_labels, "KEY:VALUE...", "Set commonLabels.", "team:shop"),
    "nameprefix": _command(changes.set_name_prefix, "PREFIX", "Set namePrefix.", "prod-"),
    "namespace": _command(changes.set_namespace, "NAMESPACE", "Set namespace.", "prod"),
    "namesuffix": _command(changes.set_name_suffix, "SUFFIX", "Set nameSuffix.", "-- -v2"),
    "replicas": _command(
        changes.set_replicas, "NAME=COUNT...", "Set the replicas of workloads.", "web=3 worker=0"
    ),
    "secret": _command(
        partial(generators.set_generator, "secretGenerator"),
        "NAME",
        "Change an entry of secretGenerator.",
        "login --new-namespace prod",
        _SET_DATA,
    ),
}
_REMOVE = {
    "annotation": _command(
        pairs.remove_annotations, "KEY[,KEY]", "Remove from commonAnnotations.", "-i owner", _IGNORE
    ),
    "buildmetadata": _command(
        changes.remove_build_metadata,
        "OPTION[,OPTION]",
        f"Remove from buildMetadata.{_BUILD_METADATA}",
        "originAnnotations",
    ),
    "configmap": _command(
        partial(generators.remove_generators, "configMapGenerator"),
        "NAME[,NAME]",
        "Remove from configMapGenerator.",
        "settings",
        _NAMESPACE,
    ),
    "label": _command(
        pairs.remove_labels, "KEY[,KEY]", "Remove from commonLabels.", "-i team", _IGNORE
    ),
    "patch": _command(
        patches.remove_patch,
        "",
        "Remove from patches.\nThe flags must give the whole entry.",
        "--path memory.yaml --kind Deployment",
        _PATCH,
    ),
    "resource": _command(
        changes.remove_resources, "PATH...", f"Remove from resources.{_WILDCARDS}", "'old/*.yaml'"
    ),
    "secret": _command(
        partial(generators.remove_generators, "secretGenerator"),
        "NAME[,NAME]",
        "Remove from secretGenerator.",
        "login",
        _NAMESPACE,
    ),
    "transformer": _command(
        changes.remove_transformers,
        "PATH...",
        f"Remove from transformers.{_WILDCARDS}",
        "labels.yaml",
    ),
}

COMMAND = Group(
    "Change the kustomization in the working directory.",
    {
        "set": Group("Set a field, or change an entry.", _SET),
        "add": Group("Add to a list or a mapping.", _ADD),
        "remove": Group("Remove from a list or a mapping.", _REMOVE),
        "fix": edit_fix.COMMAND,
    },
    [Flag("stack-trace")],
)
