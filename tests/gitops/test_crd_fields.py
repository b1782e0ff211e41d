"""No field of a followed kind is passed over unless someone found it harmless.

tools/list_crd_fields.py writes the lists of fields. A field that a record names is used or refused.
"""

from typing import NamedTuple, get_args

import pytest

from pykustomize.base.records import Record
from pykustomize.gitops.argo import application_set, generators, git_generator, specs
from pykustomize.gitops.flux import (
    charts,
    inputs,
    instance,
    kustomization,
    release,
    resource_set,
    sources,
)
from tests.support import TESTDATA

FOLDER = TESTDATA / "crd-fields"


class Kind(NamedTuple):
    """Each path in `harmless` and `used` stands for all the fields below it too."""

    records: dict
    """The record that reads the fields below a path. That of `spec` itself is at ""."""
    harmless: str
    """Fields that do not change what is deployed."""
    used: str = ""
    """Fields that are used or refused, though no record names them."""


TIMING = "interval retryInterval timeout suspend wait dependsOn healthChecks healthCheckExprs"
ACCESS = "provider secretRef certSecretRef proxySecretRef serviceAccountName verify"


def below(starts, paths):
    return " ".join(f"{start}.{path}" for start in starts for path in paths.split())


SOURCES = ("source", "sources")
GENERATORS = ("generators", "generators.matrix.generators", "generators.merge.generators")
GENERATOR_RECORDS = {
    "list": generators._List,
    "git": git_generator.GitGenerator,
    "clusters": generators._Clusters,
    "matrix": generators._Combination,
    "merge": generators._Combination,
    "selector": generators.SelectorSpec,
}
KINDS = {
    "Application": Kind(
        {"": specs.ApplicationSpec}
        | {
            f"{source}.{tool}": record
            for source in SOURCES
            for tool, record in specs.Tools.__annotations__.items()
        },
        "ignoreDifferences info revisionHistoryLimit syncPolicy.automated syncPolicy.retry "
        + below(SOURCES, "name helm.passCredentials helm.version"),
        "sourceHydrator " + below(SOURCES, "directory.jsonnet plugin.parameters"),
    ),
    "ApplicationSet": Kind(
        {"": application_set._Spec, "template": application_set._Template}
        | {f"{at}.{key}": each for at in GENERATORS for key, each in GENERATOR_RECORDS.items()},
        """applyNestedSelectors ignoreApplicationDifferences preservedFields strategy
        syncPolicy.applicationsSync template.metadata.namespace """
        + below(GENERATORS, "git.requeueAfterSeconds"),
        below(
            GENERATORS,
            """list.template git.template clusters.template matrix.template merge.template
            git.values clusters.values scmProvider pullRequest clusterDecisionResource plugin""",
        ),
    ),
    "Kustomization": Kind(
        {"": kustomization._Spec},
        f"""{TIMING} {ACCESS} prune deletionPolicy force ignore sourceRef.apiVersion
        kubeConfig.secretRef.key decryption.secretRef decryption.serviceAccountName""",
    ),
    # A release is rendered as a first install.
    "HelmRelease": Kind(
        {"": release._Spec},
        f"""{TIMING} {ACCESS} upgrade rollback uninstall driftDetection maxHistory waitStrategy
        persistentClient storageNamespace kubeConfig.secretRef.key chartRef.apiVersion
        chart.metadata chart.spec.interval chart.spec.verify chart.spec.sourceRef.apiVersion
        install.disableOpenAPIValidation install.disableTakeOwnership install.disableWait
        install.disableWaitForJobs install.remediation install.replace install.serverSideApply
        install.strategy install.timeout test.ignoreFailures test.timeout""",
    ),
    "GitRepository": Kind({"": sources.SourceSpec}, f"{TIMING} {ACCESS}"),
    "OCIRepository": Kind({"": sources.SourceSpec}, f"{TIMING} {ACCESS}"),
    # A Bucket is refused, unless a folder is given for its finished artifact.
    "Bucket": Kind(
        {"": sources.SourceSpec}, f"{TIMING} {ACCESS}", "bucketName endpoint prefix region sts"
    ),
    "ExternalArtifact": Kind({"": sources.SourceSpec}, "sourceRef"),
    "ArtifactGenerator": Kind(
        {"": sources._GeneratorSpec}, "commonMetadata artifacts.revision artifacts.originRevision"
    ),
    "ResourceSet": Kind(
        {"": resource_set._Spec},
        f"{TIMING} {ACCESS} steps.name steps.timeout inputsFrom.apiVersion inputsFrom.kind",
    ),
    # These fields are for the types that are refused, which is all but Static.
    "ResourceSetInputProvider": Kind(
        {"": inputs.ProviderSpec}, f"{ACCESS} schedule", "url insecure filter skip selectors"
    ),
    # These fields shape Flux's own controllers, which are not printed.
    "FluxInstance": Kind(
        {"": instance._Spec},
        "wait migrateResources distribution components cluster sharding storage",
    ),
    "HelmChart": Kind({"": charts.ChartSpec}, f"{TIMING} {ACCESS} sourceRef.apiVersion"),
    "HelmRepository": Kind(
        {"": sources.SourceSpec}, f"{TIMING} {ACCESS} accessFrom passCredentials type"
    ),
}


def is_below(path, start):
    return not start or f"{path}.".startswith(f"{start}.")


def is_read(path, records):
    start = max((start for start in records if is_below(path, start)), key=len)
    held = records[start]
    for step in filter(None, path.removeprefix(start).split(".")):
        while arguments := [each for each in get_args(held) if each is not type(None)]:
            held = arguments[-1]
        if not (isinstance(held, type) and issubclass(held, Record)):
            return False
        _, held = held._fields.get(step.lower(), (None, None))
    return held is not None


@pytest.mark.parametrize("name", sorted({*KINDS, *(file.stem for file in FOLDER.iterdir())}))
def test_each_field_is_used_refused_or_harmless(name):
    records, harmless, used = KINDS[name]
    listed = f"{harmless} {used}".split()
    unknown = [
        path
        for path in (FOLDER / f"{name}.txt").read_text("utf-8").split()
        if not (is_read(path, records) or any(is_below(path, start) for start in listed))
    ]
    assert unknown == []


def test_a_new_field_is_noticed():
    records = KINDS["Kustomization"].records
    assert is_read("postBuild.substituteFrom.optional", records)
    assert not is_read("postBuild.substituteFrom.novel", records)
    assert not is_read("postBuild.substitute.novel", records)
