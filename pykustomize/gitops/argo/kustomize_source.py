"""A kustomize source. Argo CD runs `kustomize edit` for its options, and then builds."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pykustomize.base.places import Place
from pykustomize.errors import NotAllowedError
from pykustomize.gitops.argo.merge_patches import PatchedPlace
from pykustomize.gitops.argo.sources import Application, OpenSource
from pykustomize.gitops.argo.specs import KustomizeOptions, ReplicaCount
from pykustomize.gitops.argo.splits import find_splits
from pykustomize.gitops.kustomizations import edited, with_component, with_text
from pykustomize.kube.nodes import parse_int64
from pykustomize.kube.resource import Resource
from pykustomize.kustomize import kustomization
from pykustomize.kustomize.image_argument import parse_image
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.transformers.images import Image
from pykustomize.kustomize.transformers.labels import Labels
from pykustomize.kustomize.transformers.replicas import Replica
from pykustomize.options import option_name
from pykustomize.sources.loader import Loader

_Expand = Callable[[str], str]
_ENABLES_HELM = {"--enable-helm", "--enable-helm=true", "--enable-alpha-plugins"}


def build_kustomize(source: OpenSource, application: Application) -> list[Resource]:
    options, following = source.tools.kustomize, application.following
    loader = source.loader.at(source.loader.root)
    flags = application.settings.build_options(options.version)
    restrictors = following.options["load_restrictor"], *flags
    loader.restricted = not any(each.endswith("LoadRestrictionsNone") for each in restrictors)
    root, file_name = kustomization.load(loader, following.report.warn)
    root = _with_names(root.replace(patches=root.patches + options.patches), options)
    root = _with_components(_with_replicas(root, options), options, loader)
    for edit in (_with_images, _with_labels, _with_annotations):
        root = edit(root, options, source.variables.expand)

    policy = following.options["helm_namespace_policy"] or "upstream"
    for_charts = options.capabilities(following, application.cluster)
    for_charts.update({"enable_helm": True, "helm_namespace_policy": policy})
    destination = application.spec.destination.namespace if policy == "consistent" else ""
    default_namespace = destination or application.settings.namespace
    earlier = len(following.rendered)
    with _advice_on_the_restrictor():
        resources = following.build(
            root, loader, file_name, default_namespace=default_namespace, **for_charts
        )
    releases = following.rendered[earlier:]
    # A plugin runs kustomize with flags of its own.
    are_flags_known = application.settings.data is not None and not source.tools.has("plugin")
    if releases and are_flags_known and _ENABLES_HELM.isdisjoint(flags):
        raise releases[0].place.error(
            "Argo CD renders a kustomization's chart only if kustomize.buildOptions in its "
            "argocd-cm has --enable-helm, and the one at hand does not",
            NotAllowedError,
        )
    for mistake in find_splits(releases, resources, application):
        following.report.add(mistake, warn=True)
    return resources


@contextmanager
def _advice_on_the_restrictor() -> Iterator[None]:
    """Say how to lift the restriction. A loader does not, since for a remote base nothing can."""
    try:
        yield
    except NotAllowedError as error:
        if error._lifted_by == "load_restrictor":
            lifted = option_name("load_restrictor", "LoadRestrictionsNone")
            error.message += f"; {lifted} allows that, and so can a supplied argocd-cm"
        raise


def _with_names(root: Kustomization, options: KustomizeOptions) -> Kustomization:
    texts = {
        "namePrefix": options.name_prefix,
        "nameSuffix": options.name_suffix,
        "namespace": options.namespace,
    }
    for key, text in texts.items():
        if text:
            root = with_text(root, key, text, options.place.child(key))
    return root


def _with_images(root: Kustomization, options: KustomizeOptions, expand: _Expand) -> Kustomization:
    """kustomize keeps the first entry of each name, and sorts them."""
    if not options.images:
        return root
    own = {image.name: image for image in reversed(root.images + root.image_tags)}
    images = dict(own)
    for number, argument in enumerate(options.images):
        place = options.place.child("images", number)
        with place:
            name, fields = parse_image(expand(argument))
        kept = own[name].given() if name in own else {"name": name}
        images[name] = Image(place, **kept | Image.read(fields, place).given())
    return root.replace(images=[images[name] for name in sorted(images)], image_tags=[])


def _with_replicas(root: Kustomization, options: KustomizeOptions) -> Kustomization:
    replicas = {each.name: _replica(each) for each in options.replicas}
    kept = [each for each in root.replicas if each.name not in replicas]
    return root.replace(replicas=[*kept, *replicas.values()])


def _replica(wanted: ReplicaCount) -> Replica:
    count = parse_int64(str(wanted.count or 0))
    if count is None:
        raise wanted.place.child("count").error("the count of replicas must be a whole number")
    return Replica(wanted.place, name=wanted.name, count=count)


def _with_labels(root: Kustomization, options: KustomizeOptions, expand: _Expand) -> Kustomization:
    if not options.common_labels:
        return root
    place, in_templates = options.place.child("commonLabels"), options.label_include_templates
    pairs = {key: expand(text) for key, text in options.common_labels.items()}
    addable = partial(_added, pairs, place, options.force_common_labels, "forceCommonLabels")
    if not options.label_without_selector:
        if in_templates:
            raise place.error("labelIncludeTemplates needs labelWithoutSelector")
        labels = root.common_labels | addable(root.common_labels)
        places = {("commonLabels",): PatchedPlace(root.place.child("commonLabels"), pairs, place)}
        return edited(root, places, common_labels=labels)
    # kustomize adds them to the first entry that reaches the same fields, or else to a new one.
    entries = [*root.labels, Labels(place, include_templates=in_templates)]
    reaches = [(each.include_selectors, each.include_templates) for each in entries]
    at = reaches.index((False, in_templates))
    added = entries[at].replace(place=place, pairs=addable(entries[at].pairs))
    return root.replace(labels=[*root.labels[: at + 1], added, *root.labels[at + 1 :]])


def _with_annotations(
    root: Kustomization, options: KustomizeOptions, expand: _Expand
) -> Kustomization:
    place, pairs = options.place.child("commonAnnotations"), options.common_annotations
    if options.common_annotations_envsubst:
        pairs = {key: expand(text) for key, text in pairs.items()}
    own, force = root.common_annotations, options.force_common_annotations
    annotations = own | _added(pairs, place, force, "forceCommonAnnotations", own)
    merged_place = PatchedPlace(root.place.child("commonAnnotations"), pairs, place)
    return edited(root, {("commonAnnotations",): merged_place}, common_annotations=annotations)


def _added(
    pairs: dict[str, str], place: Place, force: bool, force_key: str, own: dict[str, str]
) -> dict[str, str]:
    """`kustomize edit add` refuses a key that is set, and takes the quotes off a value."""
    for key in pairs:
        if key in own and not force:
            message = f'the kustomization sets "{key}" already; `{force_key}: true` replaces it'
            raise place.child(key).error(message)
    return {key: re.sub(r'(?s)\A"(.*)"\Z', r"\1", text) for key, text in pairs.items()}


def _with_components(
    root: Kustomization, options: KustomizeOptions, loader: Loader
) -> Kustomization:
    for number, path in enumerate(options.components):
        if path not in root.components:
            place = options.place.child("components", number)
            root = with_component(root, path, place, loader, options.ignore_missing_components)
    return root
