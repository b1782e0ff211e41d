"""The fields of an Application that bear on its objects."""

from typing import Any

from pykustomize.base.records import Record
from pykustomize.gitops.following import Following
from pykustomize.helm.capabilities import KubeVersion
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata
from pykustomize.kustomize.transformers.patches import PatchTransformer
from pykustomize.options import BuildOptions, version_for_charts


class Parameter(Record):
    name: str
    value: str
    force_string: bool


class FileParameter(Record):
    name: str
    path: str


class _Capabilities(Record):
    kube_version: str
    api_versions: list[str]

    def capabilities(self, following: Following, cluster: str) -> BuildOptions:
        """Return what charts see of the cluster. Argo CD drops a suffix such as `-eks`."""
        with self.place.child("kubeVersion"):
            version = self.kube_version and KubeVersion(self.kube_version).without_suffix()
        apis = self.api_versions or following.lookups.cluster_apis(following.options, cluster)
        return {
            "helm_kube_version": version or version_for_charts(following.options),
            "helm_api_versions": apis,
        }


class HelmOptions(_Capabilities):
    release_name: str
    namespace: str
    value_files: list[str]
    ignore_missing_value_files: bool
    values: str
    values_object: dict[str, Any]
    parameters: list[Parameter]
    file_parameters: list[FileParameter]
    skip_crds: bool
    skip_tests: bool
    skip_schema_validation: bool


class ReplicaCount(Record):
    name: str
    count: Any
    """A number, which may be written as text."""


class KustomizeOptions(_Capabilities):
    version: str
    name_prefix: str
    name_suffix: str
    namespace: str
    images: list[str]
    replicas: list[ReplicaCount]
    common_labels: dict[str, str]
    force_common_labels: bool
    label_without_selector: bool
    label_include_templates: bool
    common_annotations: dict[str, str]
    force_common_annotations: bool
    common_annotations_envsubst: bool
    patches: list[PatchTransformer]
    components: list[str]
    ignore_missing_components: bool


class DirectoryOptions(Record):
    recurse: bool
    include: str
    exclude: str


class _Named(Record):
    name: str
    value: Any


class PluginOptions(Record):
    name: str
    env: list[_Named]
    parameters: list[_Named]


class Tools(Record):
    """The part of a source that says how it is rendered. `.argocd-source.yaml` can change it."""

    helm: HelmOptions
    kustomize: KustomizeOptions
    directory: DirectoryOptions
    plugin: PluginOptions


class ApplicationSource(Record):
    repo_url: str
    target_revision: str
    tag_prefix: str
    path: str
    chart: str
    ref: str
    helm: dict[str, Any]
    kustomize: dict[str, Any]
    directory: dict[str, Any]
    plugin: dict[str, Any]


class Destination(Record):
    server: str
    name: str
    namespace: str


class SyncPolicy(Record):
    sync_options: list[str]
    managed_namespace_metadata: NamespaceMetadata | None


class ApplicationSpec(Record):
    project: str
    destination: Destination
    source: ApplicationSource
    sources: list[ApplicationSource]
    source_hydrator: dict[str, Any]
    sync_policy: SyncPolicy
