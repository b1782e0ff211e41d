"""What Flux, Helm and Argo CD delete, keep and force. Helm's and Argo CD's rows were tried."""

import pytest

import pykustomize
from tests.commands.diff.support import CLAIM, claim, effects, in_shop, job, manifest, workload
from tests.support import chart, write

SOURCE = {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}
URL = "https://git.example.com/shop.git"
FINALIZER = "resources-finalizer.argocd.argoproj.io"
FLUX = "kustomize.toolkit.fluxcd.io"
KEEP = {"helm.sh/resource-policy": "keep"}
PRUNE = {"prune": True}
STAYS = manifest("v1", "ConfigMap", "stays", in_shop())
NAMESPACE = manifest("v1", "Namespace", "shop")
CRD = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "tills.shop.example")
DELETED, ORPHANED = "deletes-data", "orphaned"


def flux(name="apps", path="app/templates", **spec):
    spec = {"interval": "1h", "prune": True, "sourceRef": SOURCE, "path": path} | spec
    return manifest(f"{FLUX}/v1", "Kustomization", name, {"namespace": "flux-system"}, spec=spec)


def release(**spec):
    spec |= {"interval": "1h", "chart": {"spec": {"chart": "app", "sourceRef": SOURCE}}}
    return manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", "app", in_shop(), spec=spec)


def argo_spec(**policy):
    return {
        "project": "default",
        "destination": {"name": "in-cluster", "namespace": "shop"},
        "source": {"repoURL": URL, "path": "app/templates"},
        "syncPolicy": {"automated": PRUNE} | policy,
    }


def argo(name="app", finalizers=(FINALIZER,), **policy):
    metadata = {"namespace": "argocd", "finalizers": finalizers}
    return manifest("argoproj.io/v1alpha1", "Application", name, metadata, spec=argo_spec(**policy))


def argo_set(names=("app",), **policy):
    spec = {
        "generators": [{"list": {"elements": [{"name": name} for name in names]}}],
        "template": {"metadata": {"name": "{{name}}"}, "spec": argo_spec()},
        "syncPolicy": policy,
    }
    metadata = {"namespace": "argocd"}
    return manifest("argoproj.io/v1alpha1", "ApplicationSet", "set", metadata, spec=spec)


def options(text):
    return {"argocd.argoproj.io/sync-options": text}


@pytest.fixture
def applied(repository):
    """Each side is the cluster's objects and then the app's. `more` are files of the old side."""

    def tree(owners, objects):
        return {"cluster/all.yaml": owners + STAYS.replace("stays", "own")} | chart(objects, "app")

    repository.git("remote", "add", "origin", URL)

    def diff(old, new, more=None):
        repository.commit(tree(*old) | (more or {}))
        write(tree(*new))
        return pykustomize.diff("cluster", base="HEAD", follow=True, offline=True)

    return diff


def of(name, diff):
    return " ".join(sorted(effect for each, effect in effects(diff) if each.startswith(name)))


@pytest.mark.parametrize(
    "owner, annotations, if_dropped, if_owner_goes",
    [
        (flux(), {}, DELETED, DELETED),
        (flux(prune=False), {}, ORPHANED, ORPHANED),
        (flux(prune=False, deletionPolicy="Delete"), {}, ORPHANED, DELETED),
        (flux(deletionPolicy="Orphan"), {}, DELETED, ORPHANED),
        (flux(suspend=True), {}, DELETED, ORPHANED),
        (flux(), {f"{FLUX}/prune": "Disabled"}, ORPHANED, ORPHANED),
        (flux(), KEEP, DELETED, DELETED),
        (release(), {}, DELETED, DELETED),
        (release(), KEEP, ORPHANED, ORPHANED),
        (release(), {"helm.sh/hook": "pre-install"}, ORPHANED, ORPHANED),
        (argo(), {}, DELETED, DELETED),
        (argo(finalizers=[], automated={}), {}, ORPHANED, ORPHANED),
        (argo(automated=PRUNE | {"enabled": False}), {}, ORPHANED, DELETED),
        (argo(), options("Prune=false"), ORPHANED, DELETED),
        (argo(), options("Delete=false"), DELETED, ORPHANED),
        (argo(syncOptions=["Prune=false", "Delete=false"]), {}, ORPHANED, ORPHANED),
        (argo(), KEEP, DELETED, ORPHANED),
        (argo(), {"argocd.argoproj.io/hook": "Sync"}, ORPHANED, DELETED),
        (argo_set(), {}, DELETED, DELETED),
        (argo_set(preserveResourcesOnDeletion=True), {}, DELETED, ORPHANED),
    ],
)
def test_what_becomes_of_a_claim(applied, owner, annotations, if_dropped, if_owner_goes):
    old = owner, STAYS + claim(annotations=annotations)
    assert of(CLAIM, applied(old, (owner, STAYS))) == if_dropped
    assert of(CLAIM, applied(old, ("", old[1]))) == if_owner_goes


@pytest.mark.parametrize(
    "old, new, expected",
    [
        ((flux(), claim()), (flux(prune=False), STAYS), DELETED),
        ((flux(), claim()), (flux(), claim(annotations={f"{FLUX}/ssa": "Ignore"})), ORPHANED),
        ((argo(automated={}), claim()), (argo(), STAYS), DELETED),
        ((argo(), claim()), (argo(), ""), ORPHANED),
        ((argo(), claim()), (argo(automated=PRUNE | {"allowEmpty": True}), ""), DELETED),
        ((argo_set(), claim()), (argo_set([]), claim()), DELETED),
        (*((argo_set(n, applicationsSync="create-update"), claim()) for n in ("a", "")), ORPHANED),
        ((flux(prune=False) + NAMESPACE, claim()), ("", claim()), DELETED),
        ((flux(), claim()), (flux("new", prune=False), claim()), "deletes-data moved"),
        ((flux(prune=False), claim()), (flux("new"), claim()), "moved"),
        ((flux(prune=False), claim()), (flux("new"), claim("1Gi")), "moved refused"),
        ((flux(prune=False) + flux("b"), claim()), (flux("b"), claim()), "moved"),
        ((argo(), claim()), (argo("new"), claim()), "deletes-data moved"),
        ((argo(finalizers=[]), claim()), (argo("new"), claim()), "moved"),
        ((flux(), claim()), (flux(force=True), claim("1Gi")), "deletes-data recreated"),
        ((flux(), claim()), (flux(force=True), claim("3Gi")), ""),
        ((release(), claim()), (release(storageNamespace="b"), claim()), "deletes-data recreated"),
        (*((release(releaseName=name), claim(annotations=KEEP)) for name in "ab"), ""),
    ],
)
def test_a_claim_whose_owner_changes(applied, old, new, expected):
    assert of(CLAIM, applied(old, new)) == expected


@pytest.mark.parametrize(
    "owner, annotations, expected",
    [
        (flux(), {}, "refused"),
        (flux(), {"helm.sh/hook": "pre-upgrade"}, "refused"),
        (flux(force=True), {}, "recreated"),
        (flux(), {f"{FLUX}/force": "enabled"}, "recreated"),
        (flux(), {f"{FLUX}/ssa": "IfNotPresent"}, ""),
        (release(upgrade={"force": True, "serverSideApply": "disabled"}), {}, "refused"),
        (release(), {"helm.sh/hook": "pre-upgrade"}, "recreated"),
        (release(), {"helm.sh/hook": "post-install"}, ""),
        (argo(), options("Replace=true"), "refused"),
        (argo(), options("Force=true"), "recreated"),
        (argo(), options("Force=true,Replace=true"), "recreated"),
        (argo(syncOptions=["Force=true", "Replace=true"]), {}, "refused"),
        (argo(syncOptions=["ServerSideApply=true"]), options("Force=true"), "refused"),
        (argo(), {"helm.sh/hook": "pre-upgrade"}, "recreated"),
    ],
)
def test_a_job_with_a_new_image(applied, owner, annotations, expected):
    assert of("Job", applied(*((owner, job(n, annotations)) for n in (1, 2)))) == expected


@pytest.mark.parametrize(
    "owner, expected",
    [
        (flux(), "refused"),
        (release(), "refused"),
        (release(install={"serverSideApply": False}), ""),
        (argo(), ""),
        (argo(syncOptions=["ServerSideApply=true"]), "refused"),
    ],
)
def test_what_only_server_side_apply_refuses(applied, owner, expected):
    new = workload(strategy={"type": "Recreate"})
    assert of("Deployment", applied((owner, workload()), (owner, new))) == expected


@pytest.mark.parametrize("owner, expected", [(flux(), "refused"), (argo(), "recreated")])
def test_a_binding_to_another_role(applied, owner, expected):
    api = "rbac.authorization.k8s.io/v1"
    old, new = (
        (owner, manifest(api, "RoleBinding", "a", in_shop(), roleRef={"kind": "Role", "name": n}))
        for n in "ab"
    )
    assert of("RoleBinding", applied(old, new)) == expected


@pytest.mark.parametrize(
    "owner, file, expected",
    [
        (release(), "crds", ORPHANED),
        (release(), "templates", DELETED),
        (argo(), "templates", ORPHANED),
    ],
)
def test_a_crd_whose_owner_goes(applied, owner, file, expected):
    diff = applied((owner, STAYS), ("", STAYS), {f"app/{file}/crd.yaml": CRD})
    assert of("CustomResourceDefinition", diff) == expected


@pytest.mark.parametrize(
    "owner",
    [
        argo(syncOptions=["CreateNamespace=true"]),
        release(targetNamespace="shop", install={"createNamespace": True}),
    ],
)
def test_a_created_namespace_is_never_deleted(applied, owner):
    assert of("Namespace", applied((owner, STAYS), ("", STAYS))) == ORPHANED


@pytest.mark.parametrize("prune, expected", [(True, DELETED), (False, ORPHANED)])
def test_a_deletion_passes_down_the_owners(applied, prune, expected):
    old = flux(path="releases", prune=prune), claim()
    assert of(CLAIM, applied(old, ("", claim()), {"releases/app.yaml": release()})) == expected


def test_a_release_that_moves_unsafely_may_take_its_unchanged_claim(applied):
    old, new = ((flux(name, path="releases"), claim()) for name in ("old", "new"))
    diff = applied(old, new, {"releases/app.yaml": release()})
    assert of("HelmRelease", diff) == "deletes-data moved"
    message = diff.to_text().splitlines()[1]
    assert f"before Kustomization flux-system/new takes it over, with {CLAIM}" in message
    assert f"first merge a change that only annotates it with {FLUX}/prune: disabled" in message


def test_a_release_that_uninstalls_after_a_failure_loses_its_claim(applied):
    owner = release(upgrade={"remediation": {"strategy": "uninstall", "retries": 3}})
    diff = applied(*((owner, claim() + job(n)) for n in (1, 2)))
    assert of("Job", diff) == "deletes-data recreated"
    diff = applied(*((owner, claim() + job(n, {"helm.sh/hook": "pre-upgrade"})) for n in (1, 2)))
    assert of("Job", diff) == "recreated"


@pytest.mark.parametrize(
    "rule, sync_options, expected",
    [
        ({"jsonPointers": ["/spec/resources"]}, ["RespectIgnoreDifferences=true"], ""),
        ({"jqPathExpressions": [".spec.resources"]}, ["RespectIgnoreDifferences=true"], ""),
        ({"jsonPointers": ["/spec"], "name": "b"}, ["RespectIgnoreDifferences=true"], "refused"),
        ({"jsonPointers": ["/spec/resources"]}, [], "refused"),
    ],
)
def test_a_field_that_argo_cd_leaves_alone(applied, rule, sync_options, expected):
    rules = [rule | {"kind": "PersistentVolumeClaim"}]
    spec = argo_spec(syncOptions=sync_options) | {"ignoreDifferences": rules}
    owner = manifest("argoproj.io/v1alpha1", "Application", "a", {"namespace": "argocd"}, spec=spec)
    assert of(CLAIM, applied((owner, claim()), (owner, claim("1Gi")))) == expected


def test_a_workload_that_is_made_anew_restarts(applied):
    old, new = (workload(kind="StatefulSet", serviceName=name) for name in "ab")
    diff = applied((flux(force=True), old), (flux(force=True), new))
    assert of("StatefulSet", diff) == "recreated restarts"


@pytest.mark.parametrize(
    "annotations, if_dropped, if_owner_goes",
    [({}, DELETED, DELETED), ({"fluxcd.controlplane.io/prune": "disabled"}, ORPHANED, ORPHANED)],
)
def test_a_resource_set_always_prunes(applied, annotations, if_dropped, if_owner_goes):
    def resource_set(objects):
        spec = {"resourcesTemplate": objects}
        return manifest("fluxcd.controlplane.io/v1", "ResourceSet", "a", in_shop(), spec=spec), ""

    old = resource_set(STAYS + claim(annotations=annotations))
    assert of(CLAIM, applied(old, resource_set(STAYS))) == if_dropped
    assert of(CLAIM, applied(old, ("", ""))) == if_owner_goes


def test_a_renamed_cluster_folder_deletes_nothing(repository):
    repository.commit({"old/kustomization.yaml": "resources: [a.yaml]", "old/a.yaml": flux()})
    repository.commit(chart(claim(), "app"))
    repository.git("mv", "old", "new")
    diff = pykustomize.diff(base="HEAD", follow=True, recursive=True)
    assert of(CLAIM, diff) == "moved"


def test_flux_refuses_a_new_object_with_no_namespace(applied):
    new = STAYS + manifest("v1", "ConfigMap", "homeless")
    assert of("ConfigMap homeless", applied((flux(), STAYS), (flux(), new))) == "refused"
