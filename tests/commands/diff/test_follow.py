"""`diff --follow` builds only what differs, and finds all that two full builds would."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

import pykustomize
from pykustomize import helm
from pykustomize.kube.resource import ResourceId
from tests.commands.diff.support import below, config, deployment, fields, objects, plain
from tests.support import chart, obj, write

OWN = "{kind: GitRepository, name: flux-system}"
URL = "https://git.invalid/team/fleet.git"


def flux(kind, name, spec):
    group = {"Kustomization": "kustomize", "HelmRelease": "helm"}.get(kind, "source")
    return obj(kind, name, "flux-system", f"{group}.toolkit.fluxcd.io/v1", f"spec: {{{spec}}}")


def kustomization(name, more="", source=OWN):
    return flux("Kustomization", name, f"path: ./{name}, sourceRef: {source}, {more}")


def release(name, more="", source=OWN):
    spec = f"chart: {{spec: {{chart: charts/app, sourceRef: {source}}}}}, {more}"
    return flux("HelmRelease", name, spec)


def application(name, more=""):
    source = f"{{repoURL: '{URL}', path: charts/app, {more}}}"
    spec = f"spec: {{source: {source}, destination: {{namespace: {name}}}}}"
    return obj("Application", name, "argocd", "argoproj.io/v1alpha1", spec)


def data(name, text, kind="ConfigMap"):
    key = "stringData" if kind == "Secret" else "data"
    return obj(kind, name, "flux-system", rest=f"{key}: {{{text}}}")


CRD = obj(
    "CustomResourceDefinition",
    "things.x.io",
    api="apiextensions.k8s.io/v1",
    rest="spec: {group: x.io, names: {kind: Thing}, scope: %s, "
    "versions: [{name: v1, served: true}]}",
)
TEMPLATE = config(
    "'{{ .Release.Name }}'",
    k="V0",
    v="'{{ .Values.v }}'",
    f='{{ .Files.Glob "more/*" | len }}',
    api='{{ .Capabilities.APIVersions.Has "x.io/v1" }}',
) + obj("Thing", "'{{ .Release.Name }}'", api="x.io/v1")
OPERATOR = "fluxcd.controlplane.io/v1"
RESOURCE_SET = """spec:
  inputsFrom: [{selector: {matchLabels: {pick: V0}}}]
  resources:
  - {apiVersion: v1, kind: Pod, metadata: {name: made, labels: {v: '<< inputs.v >>'}}}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: copy, annotations: {fluxcd.controlplane.io/copyFrom: flux-system/variables}}
"""
APPLICATION_SET = f"""spec:
  generators: [{{git: {{repoURL: '{URL}', files: [{{path: 'rows/*'}}]}}}}]
  template:
    metadata: {{name: '{{{{name}}}}'}}
    spec:
      source: {{repoURL: '{URL}', path: rows}}
      destination: {{namespace: team}}
      syncPolicy:
        syncOptions: [CreateNamespace=true]
        managedNamespaceMetadata: {{labels: {{tier: '{{{{tier}}}}'}}}}
"""


def provider(label):
    rest = f"  labels: {{pick: {label}}}\nspec: {{type: Static, defaultValues: {{v: V0}}}}"
    return obj("ResourceSetInputProvider", "given", "flux-system", OPERATOR, rest)


# Each `V0` can be edited.
TREE = {
    "cluster/apps.yaml": kustomization("apps", "postBuild: {substituteFrom: [%s]}")
    % "{kind: ConfigMap, name: variables}",
    "cluster/loose.yaml": kustomization("loose", "commonMetadata: {labels: {a: V0}}"),
    "cluster/settings.yaml": kustomization("settings"),
    "cluster/argo.yaml": application("argo", "helm: {valuesObject: {v: V0}}"),
    "apps/kustomization.yaml": "resources: [a.yaml, b.yaml, c.yaml, d.yaml]",
    "apps/a.yaml": release("a", "values: {v: V0}"),
    "apps/b.yaml": release("b", "values: {v: '${v}'}"),
    "apps/c.yaml": release("c", "valuesFrom: [{kind: ConfigMap, name: values}, %s]")
    % "{kind: ConfigMap, name: optional, optional: true}",
    "apps/d.yaml": release("d", "values: {v: 1}"),
    "settings/variables.yaml": data("variables", "v: V0"),
    "settings/values.yaml": data("values", "values.yaml: 'v: V0'"),
    "settings/crd.yaml": CRD % "Namespaced",
    "settings/provider.yaml": provider("V0"),
    "settings/argo.yaml": obj(
        "ConfigMap", "argocd-cm", "argocd", rest="data: {installationID: V0}"
    ),
    "settings/team.yaml": obj("Namespace", "team"),
    "cluster/set.yaml": obj("ResourceSet", "set", "flux-system", OPERATOR, RESOURCE_SET),
    "cluster/rows.yaml": obj(
        "ApplicationSet", "rows", "argocd", "argoproj.io/v1alpha1", APPLICATION_SET
    ),
    "rows/a.yaml": "{name: row, tier: V0}",
    "loose/a.yaml": config("loose", k="V0"),
    **chart(TEMPLATE, values="v: V0", **{"more/a": ""}),
    "README.md": "V0",
}
# None removes a file.
OTHER_EDITS = [
    {"apps/d.yaml": release("d", "values: {v: true}")},
    {"apps/d.yaml": "# moved down\n" + TREE["apps/d.yaml"]},
    {"settings/optional.yaml": data("optional", "values.yaml: 'v: given'")},
    {"settings/crd.yaml": CRD % "Cluster"},
    {"settings/crd.yaml": None},
    {"loose/b.yaml": config("more", k=1)},
    {"loose/kustomization.yaml": "resources: []"},
    {".sourceignore": "/loose/a.yaml"},
    {"charts/app/more/b": ""},
    {"cluster/loose.yaml": None},
    {"settings/provider.yaml": provider("V0").replace("v: V0", "v: V1")},
    {"rows/b.yaml": "{name: other, tier: V0}"},
]


def diff(**keywords):
    return pykustomize.diff("cluster", base="main", follow=True, offline=True, **keywords)


def full_build():
    built = pykustomize.build("cluster", follow=True, offline=True).resources
    return {str(ResourceId.of(body)): repr(body) for body in built}


@pytest.fixture
def fleet(repository):
    repository.git("remote", "add", "origin", URL)
    repository.commit(TREE)
    return repository


def test_random_edits_give_the_changes_of_two_full_builds(fleet):
    old = full_build()
    edits = [{name: text.replace("V0", "V1")} for name, text in TREE.items() if "V0" in text]
    edits += OTHER_EDITS
    chance = random.Random(0)
    for chosen in [*([edit] for edit in edits), *(chance.sample(edits, 3) for _ in range(8))]:
        for name, text in (each for edit in chosen for each in edit.items()):
            Path(name).unlink(missing_ok=True) if text is None else write({name: text})
        new = full_build()
        expected = {
            (name, "added" if name not in old else "changed" if name in new else "removed")
            for name in old | new
            if old.get(name) != new.get(name)
        }
        assert {(each.object, each.change) for each in diff().changes} == expected, chosen
        fleet.git("reset", "--quiet", "--hard")
        fleet.git("clean", "--quiet", "--force", "-d")


def test_a_release_that_is_the_same_on_both_sides_is_not_rendered_again(fleet, monkeypatch):
    def noting(chart, values, options, *more, **keywords):
        rendered.append(options.name)
        return render(chart, values, options, *more, **keywords)

    rendered, render = [], helm.render
    monkeypatch.setattr(helm, "render", noting)
    write({"apps/a.yaml": release("a", "values: {v: V1}")})
    full_build()
    in_one_build = Counter(rendered)
    rendered.clear()
    assert fields(diff())["data.v"] == ("V0", "V1")
    assert set(Counter(rendered) - in_one_build) == {"a"}


def test_a_secret_stays_hidden_where_its_maker_is_built_once(repository):
    uses = "valuesFrom: [{kind: Secret, name: s, valuesKey: v, targetPath: v}]"
    cluster = {"cluster/all.yaml": kustomization("apps")}
    apps = {"apps/all.yaml": release("a", uses) + data("s", "v: abc", "Secret")}
    repository.commit(cluster | apps | chart(config(k="{{ .Values.v }}-1")))
    write(chart(config(k="{{ .Values.v }}-2")))
    assert fields(diff()) == {"data.k": ("(hidden)", "(hidden)")}


def test_one_cause_on_both_sides_is_one_failure_that_names_its_objects(repository):
    missing = "{kind: GitRepository, name: missing}"
    repository.commit({f"cluster/{n}.yaml": release(n, source=missing) for n in "ab"})
    write({"cluster/c.yaml": release("c", source=missing)})
    [failure] = diff(keep_going=True).failures
    assert failure.message.count("is nowhere") == 1
    assert all(f"HelmRelease flux-system/{name}" in failure.message for name in "abc")


def test_a_failure_of_the_old_side_alone_is_told(repository):
    repository.commit({"cluster/a.yaml": kustomization("app"), "app/a.yaml": "kind: ["})
    write({"app/a.yaml": config(k=1)})
    result = diff(keep_going=True)
    assert result.changes == [] and "the merge base" in result.failures[0].message


def test_an_image_is_not_both_added_and_changed(repository):
    repository.commit({"cluster/a.yaml": deployment("a")})
    write({f"cluster/{n}.yaml": deployment(n, "{name: main, image: 'web:2'}") for n in "ab"})
    assert diff().images == [("web:1", "web:2")]


def from_source(url, branch="main"):
    source = flux("GitRepository", "fleet", f"url: '{url}', ref: {{branch: {branch}}}")
    uses = kustomization("app", source="{kind: GitRepository, name: fleet}")
    return {"cluster/all.yaml": source + uses}


def app(value):
    return below("app", plain(config(k=value)))


@pytest.mark.parametrize("remote, url", [("work:fleet", URL), (URL, "work:fleet.git")])
def test_instead_of_is_applied_as_git_does(repository, remote, url):
    repository.git("config", "url.https://git.invalid/team/.insteadOf", "work:")
    repository.git("config", "url.https://git.invalid/other/.insteadOf", "wor")
    repository.git("remote", "add", "origin", remote)
    repository.commit(from_source(url) | app(1))
    write(app(2))
    assert fields(diff()) == {"data.k": (1, 2)}


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs ssh")
@pytest.mark.parametrize("remote", ["git@work:team/fleet.git", "ssh://git@work:22/team/fleet"])
@pytest.mark.parametrize("host", ["git.invalid", "ssh.git.invalid"])
def test_ssh_is_asked_for_the_host_of_a_remote(repository, remote, host, monkeypatch):
    write({"../ssh-config": f"Host work\n  HostName {host}\n"})
    monkeypatch.delenv("GIT_SSH_COMMAND", raising=False)
    repository.git("config", "core.sshCommand", "ssh -F ../ssh-config")
    repository.git("remote", "add", "origin", remote)
    repository.commit(from_source(URL) | app(1))
    write(app(2))
    assert fields(diff()) == {"data.k": (1, 2)}


def online_diff(tmp_path, base="main"):
    return pykustomize.diff("cluster", base=base, follow=True, cache_dir=tmp_path / "cache")


def test_a_mirror_at_the_base_commit_is_this_repository(repository, tmp_path):
    mirror = Path("../mirror").resolve()
    repository.commit(from_source(mirror.as_uri()) | app(1))
    repository.git("clone", "--quiet", "--bare", ".", str(mirror))
    write(app(2))
    assert fields(online_diff(tmp_path)) == {"data.k": (1, 2)}


def test_a_mirror_that_is_pinned_to_a_tag_gets_a_warning(repository, tmp_path):
    mirror = Path("../mirror").resolve()
    [(name, text)] = from_source(mirror.as_uri()).items()
    repository.commit({name: text.replace("branch: main", "tag: v1")} | app(1))
    repository.git("tag", "v1")
    repository.git("clone", "--quiet", "--bare", ".", str(mirror))
    write(app(2))
    assert "at v1, so the cluster may get other files" in online_diff(tmp_path).warnings[0]


def test_a_path_that_only_another_branch_has_is_read_there(repository, tmp_path):
    repository.commit({"README.md": ""})
    repository.git("switch", "--quiet", "--create", "team")
    repository.commit(app(1))
    repository.git("switch", "--quiet", "main")
    write(from_source(Path.cwd().as_uri(), "team"))
    result = online_diff(tmp_path)
    assert ("cluster", "ConfigMap settings", "added") in objects(result)
    assert "is read from the branch team" in result.warnings[0]


def test_a_path_that_the_change_deletes_is_not_read_from_its_branch(repository, tmp_path):
    repository.commit(from_source(Path.cwd().as_uri(), "live") | app(1))
    repository.git("branch", "live")
    repository.git("rm", "--quiet", "-r", "app")
    repository.commit()
    with pytest.raises(pykustomize.BuildError, match="app does not exist"):
        pykustomize.build("cluster", follow=True, cache_dir=tmp_path / "cache")
