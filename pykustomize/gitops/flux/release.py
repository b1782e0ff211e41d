"""A HelmRelease, installed as helm-controller installs it."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pykustomize import helm
from pykustomize.base.records import Record
from pykustomize.gitops.flux.charts import ChartSpec, chart_of_reference, chart_of_spec
from pykustomize.gitops.flux.edits import CommonMetadata, Edits, KubeConfig, owner_labels
from pykustomize.gitops.flux.sources import SourceReference
from pykustomize.gitops.flux.values import ValuesReference, release_values
from pykustomize.gitops.flux.versions import PackedChart
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.specs import namespace_of, read_spec
from pykustomize.gitops.ways import words_in
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata, PlannedRelease
from pykustomize.kustomize.generators.placement import created_namespace
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.options import version_for_charts

_LONGEST_NAME = 53
_HASH_CHARACTERS = 12
_HOOK = "helm.sh/hook"


class _Chart(Record):
    spec: ChartSpec


class _Install(Record):
    create_namespace: bool
    crds: str
    skip_CRDs: bool
    disable_hooks: bool
    disable_schema_validation: bool


class _TestFilter(Record):
    name: str
    exclude: bool


class _Test(Record):
    enable: bool
    filters: list[_TestFilter]

    def leaves_out(self, resource: Resource) -> bool:
        """Filters name the tests to run, or those to leave out."""
        events = set(map(str.lower, words_in(resource, _HOOK)))
        wanted = {each.name for each in self.filters if not each.exclude}
        unwanted = {each.name for each in self.filters if each.exclude}
        is_run = resource.id.name not in unwanted and (not wanted or resource.id.name in wanted)
        return bool(events) and events <= {"test", "test-success"} and not is_run


class _PostRenderer(Record):
    kustomize: Edits | None


class _Spec(Record):
    chart: _Chart
    chart_ref: SourceReference | None
    release_name: str
    target_namespace: str
    values: dict[str, Any]
    values_from: list[ValuesReference]
    install: _Install
    test: _Test
    post_renderers: list[_PostRenderer]
    post_render_strategy: str
    common_metadata: CommonMetadata
    kube_config: KubeConfig


def follow_release(owner: Resource, following: Following) -> Deployment:
    spec = read_spec(_Spec, owner)
    values_place = spec.place.child("values")
    values = release_values(
        spec.values_from, spec.values, values_place, namespace_of(owner), following
    )
    chart = _chart(spec, owner, following)
    options = _release_options(spec, owner, values.are_complete, following)
    release = helm.ReleaseSpec(
        chart.as_rendered(), options, (values,), owner.place, can_look_up=True
    )
    rendered = following.render(PlannedRelease(release), following.loader)
    # `releases` and `diff` give the version that users know the chart by.
    following.rendered[-1] = following.rendered[-1]._replace(version=chart.version)
    chart.warn_if_printed(rendered, following.report)
    resources = _installed(rendered, release, spec, owner, following)
    return Deployment(resources, spec.kube_config.cluster(owner))


def _installed(
    rendered: list[Resource],
    release: helm.ReleaseSpec,
    spec: _Spec,
    owner: Resource,
    following: Following,
) -> list[Resource]:
    crd_files = set(_crd_files(release.chart.loaded))
    from_crd_files = [each for each in rendered if each.place.file in crd_files]
    crds = {e.id: e for e in from_crd_files if e.id.kind == "CustomResourceDefinition"}.values()
    resources = following.transform(list(crds), [owner_labels(owner)])
    templated = [each for each in rendered if each.place.file not in crd_files]
    templated = _post_rendered(templated, spec, owner, following)
    resources += [each for each in templated if not spec.test.leaves_out(each)]

    name, namespace = release.options.name, release.options.namespace
    place = spec.place.child("targetNamespace") if spec.target_namespace else owner.place
    following.fill_in_namespace(resources, namespace, place)
    installed = [each for each in resources if not (_is_hook(each) or each in from_crd_files)]
    following.transform(installed, _helms_metadata(name, namespace, owner).steps())
    if spec.install.create_namespace and spec.target_namespace:
        place = spec.install.place.child("createNamespace")
        wanted = NamespaceMetadata(place, labels={"name": namespace})
        resources.insert(0, created_namespace(namespace, wanted))
    return resources


def _chart(spec: _Spec, owner: Resource, following: Following) -> PackedChart:
    if spec.chart_ref is None:
        return chart_of_spec(spec.chart.spec, owner, following)
    if spec.has("chart"):
        raise spec.chart_ref.place.error("it takes either chart or chartRef, not both")
    with spec.chart_ref.place:
        return chart_of_reference(spec.chart_ref, owner, following)


def _release_options(
    spec: _Spec, owner: Resource, has_all_values: bool, following: Following
) -> helm.ReleaseOptions:
    install = spec.install
    apis = following.lookups.cluster_apis(following.options, spec.kube_config.cluster(owner))
    apis.are_all = True
    return helm.ReleaseOptions(
        name=_release_name(spec, owner),
        namespace=spec.target_namespace or namespace_of(owner),
        kube_version=version_for_charts(following.options),
        api_versions=apis,
        include_crds=install.crds != "Skip" and not install.skip_CRDs,
        skip_hooks=install.disable_hooks,
        skip_tests=not spec.test.enable,
        skip_schema_validation=install.disable_schema_validation or not has_all_values,
        lacks_values=not has_all_values,
    )


def _release_name(spec: _Spec, owner: Resource) -> str:
    name = spec.release_name or "-".join(filter(None, (spec.target_namespace, owner.id.name)))
    if len(name) <= _LONGEST_NAME:
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:_HASH_CHARACTERS]
    return f"{name[: _LONGEST_NAME - _HASH_CHARACTERS - 1]}-{digest}"


def _crd_files(chart: helm.Chart | None) -> Iterator[str]:
    if chart is not None:
        yield from (chart.display(path) for path in chart.files if path.startswith("crds/"))
        yield from (file for subchart in chart.subcharts for file in _crd_files(subchart))


def _is_hook(resource: Resource) -> bool:
    return _HOOK in resource.annotations


def _post_rendered(
    resources: list[Resource], spec: _Spec, owner: Resource, following: Following
) -> list[Resource]:
    """kustomize takes no object twice, so a hook with another object's name is left as it is."""
    counts = Counter(resource.id for resource in resources)
    apart = [
        each
        for each in resources
        if _is_hook(each) and (spec.post_render_strategy == "nohooks" or counts[each.id] > 1)
    ]
    resources = [resource for resource in resources if resource not in apart]
    for renderer in spec.post_renderers:
        if edits := renderer.kustomize:
            root = edits.added_to(Kustomization(edits.place))
            resources = following.build(root, None, start_with=resources, reorder="none")
    steps = [*spec.common_metadata.steps(), owner_labels(owner)]
    return following.transform(resources, steps) + apart


def _helms_metadata(name: str, namespace: str, owner: Resource) -> CommonMetadata:
    """Helm marks what it installs, apart from hooks and the files in crds/."""
    return CommonMetadata(
        owner.place,
        labels={"app.kubernetes.io/managed-by": "Helm"},
        annotations={
            "meta.helm.sh/release-name": name,
            "meta.helm.sh/release-namespace": namespace,
        },
    )
