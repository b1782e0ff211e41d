import pytest

import pykustomize
from pykustomize import BuildError, limits
from tests.gitops.argo.support import API, application, cluster_secret, own_source, with_spec
from tests.gitops.support import config_map, encrypted, follow, named, names, release
from tests.support import chart, obj, write

PLAIN = {"app/a.yaml": obj("ConfigMap", "a")}
KUSTOMIZED = PLAIN | {"app/kustomization.yaml": "resources: [a.yaml]\ncommonAnnotations: {k: v}"}
ECHO = obj("ConfigMap", "a", rest="data: {ns: {{ .Release.Namespace }}, v: '{{ .Values.v }}'}")
CHART = chart(ECHO, "app", "v: default")
CHART_IN_KUSTOMIZATION = chart(ECHO, "app/charts/db") | {
    "app/kustomization.yaml": "helmCharts:\n- {name: db, releaseName: db}"
}
URL = "https://git.invalid/shop"
TRACKING = "argocd.argoproj.io/tracking-id"


def settings(**data):
    return config_map("argocd-cm", "argocd", **data)


def annotated(name, annotations):
    return obj("Job", name, api="batch/v1", rest=f"  annotations: {annotations}")


@pytest.mark.parametrize(
    ("source", "files", "message"),
    [
        ({}, {"app/a.jsonnet": "{}"}, "app/a.jsonnet is Jsonnet"),
        ({"helm": {"valueFiles": ["secrets://v.yaml"]}}, CHART, "secrets:// needs a Helm plugin"),
        ({"plugin": {}}, PLAIN, "plugins are not supported"),
        ({"helm": {"skipCrds": True}, "directory": {"recurse": True}}, PLAIN, "directory and helm"),
        ({"path": ""}, PLAIN, "needs a repoURL, and a path or a chart"),
        ({"path": "/app"}, PLAIN, "must not start with a slash"),
        ({"path": "absent"}, PLAIN, "absent does not exist"),
        ({"path": ".."}, PLAIN, "outside the repository"),
        ({}, {"app/a.json": '{"a": 1}'}, "has no kind"),
        ({}, {"app/a.yaml": "kind: Thing"}, "has no metadata.name"),
        ({}, {"app/a.yaml": obj("ConfigMap", "a", rest="data: [")}, "app/a.yaml:"),
        ({}, {"app/a.yaml": annotated("a", "{wave: 1}")}, "must be a mapping of text"),
        ({"directory": {"include": "[a"}}, PLAIN, "the pattern [a is malformed"),
        ({"helm": {"valueFiles": ["absent.yaml"]}}, CHART, "app/absent.yaml does not exist"),
        ({"helm": {"valueFiles": ["no-*.yaml"]}}, CHART, "matches no file"),
        ({"helm": {"valueFiles": ["$values/a.yaml"]}}, CHART, "needs `ref: values`"),
        ({"helm": {"valueFiles": ["../../a.yaml"]}}, CHART, "outside the repository"),
        ({"helm": {"valueFiles": ["../../*.yaml"]}}, CHART, "outside the repository"),
        ({"helm": {"fileParameters": [{"name": "v", "path": "no"}]}}, CHART, "does not exist"),
        ({"helm": {"values": "[a]"}}, CHART, "values must be a mapping"),
        ({"helm": {"kubeVersion": "new"}}, CHART, "not of the form 1.31"),
        ({}, CHART | {"app/.argocd-source.yaml": "[a]"}, "must be a mapping"),
        ({"kustomize": {"images": ["web"]}}, KUSTOMIZED, "sets nothing"),
        ({"kustomize": {"replicas": [{"count": "x"}]}}, KUSTOMIZED, "must be a whole number"),
        ({"kustomize": {"components": ["absent"]}}, KUSTOMIZED, "does not exist"),
        ({"kustomize": {"commonAnnotations": {"k": "w"}}}, KUSTOMIZED, "forceCommonAnnotations"),
        (
            {"kustomize": {"commonLabels": {"k": "w"}, "labelIncludeTemplates": True}},
            KUSTOMIZED,
            "needs labelWithoutSelector",
        ),
    ],
)
def test_a_failure_names_the_application_and_spares_the_others(source, files, message):
    cluster = application(**source) + application("other", path="other")
    result = follow(cluster, files | {"other/b.yaml": obj("ConfigMap", "b")}, keep_going=True)
    (failure,) = result.failures
    assert "Application argocd/app: " in str(failure)
    assert message in str(failure)
    assert failure.file
    assert names(result) == ["app", "other", "b"]


@pytest.mark.parametrize(
    ("helm", "value"),
    [
        ({"valuesObject": {"v": False}}, "false"),
        ({"valuesObject": {"v": 0}}, "0"),
        ({"valuesObject": {"v": ""}}, ""),
        ({"valuesObject": {"v": []}}, "[]"),
        ({"valuesObject": {"v": None}}, ""),
        ({"valuesObject": {}, "values": "v: lost"}, "default"),
        ({"parameters": [{"name": "v", "value": ""}]}, ""),
    ],
)
def test_false_and_empty_values_count(helm, value):
    assert named(follow(application(helm=helm), CHART), "a")["data"]["v"] == value


@pytest.mark.parametrize(
    ("spec", "is_built"),
    [
        (lambda source: {"source": source}, True),
        (lambda source: {"sources": [source]}, False),
    ],
)
def test_a_block_that_sets_nothing_chooses_the_tool_only_under_sources(spec, is_built):
    source = own_source(directory={"recurse": False, "jsonnet": {"libs": []}})
    annotations = named(follow(with_spec(**spec(source)), KUSTOMIZED), "a")["metadata"]
    assert ("k" in annotations["annotations"]) == is_built


def test_an_option_that_qualifies_another_does_not_choose_the_tool():
    result = follow(application(kustomize={"forceCommonLabels": True}), CHART)
    assert named(result, "a")["data"]["v"] == "default"


@pytest.mark.parametrize(
    ("options", "own_options", "value"),
    [
        ([], "", "default"),
        (["ServerSideApply=true"], "", ""),
        (["Replace=true"], "", ""),
        ([], "Prune=false, ServerSideApply=true", ""),
        (["ServerSideApply=true"], "ServerSideApply=false", "default"),
    ],
)
def test_a_client_side_apply_prunes_a_childs_nulls(options, own_options, value):
    annotations = f"  annotations: {{argocd.argoproj.io/sync-options: '{own_options}'}}\nspec:"
    child = application(helm={"valuesObject": {"v": None}}).replace("spec:", annotations)
    parent = with_spec("root", source=own_source("children"), syncPolicy={"syncOptions": options})
    result = follow(parent, CHART | {"children/a.yaml": child})
    assert named(result, "a")["data"]["v"] == value


def test_a_client_side_apply_prunes_the_nulls_of_a_helm_release():
    files = chart(ECHO, "charts/app", "v: default") | {"app/a.yaml": release(values={"v": None})}
    assert named(follow(application(), files), "a")["data"]["v"] == "default"


def creating(name="app", path="app", **policy):
    policy = {"syncOptions": ["CreateNamespace=true"]} | policy
    return with_spec(name, source={"repoURL": URL, "path": path}, syncPolicy=policy)


TEAM = {"labels": {"team": "a"}}
MANAGED = {"managedNamespaceMetadata": TEAM}
RIVAL = {"managedNamespaceMetadata": {"labels": {"team": "b"}}}
MANAGED_METADATA = {
    "name": "shop",
    "labels": {"team": "a"},
    "annotations": {"argocd.argoproj.io/sync-options": "ServerSideApply=true"},
}
RIVAL_METADATA = MANAGED_METADATA | {"labels": {"team": "b"}}
WRITTEN_METADATA = {"name": "shop", "annotations": {TRACKING: "own:/Namespace:shop/shop"}}


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        (creating(), [{"name": "shop"}]),
        (creating() + creating("two"), [{"name": "shop"}]),
        (creating(**MANAGED), [MANAGED_METADATA]),
        (creating() + creating("two", **MANAGED), [MANAGED_METADATA]),
        (creating("own", "own", **MANAGED), [WRITTEN_METADATA]),
        (creating() + creating("own", "own"), [WRITTEN_METADATA]),
        (creating(**MANAGED) + creating("own", "own"), [WRITTEN_METADATA | TEAM]),
        (creating("own", "own") + creating(**MANAGED), [WRITTEN_METADATA | TEAM]),
        (creating(**MANAGED) + creating("two", **MANAGED), [MANAGED_METADATA]),
        (creating(**MANAGED) + creating("two", **RIVAL), [MANAGED_METADATA, RIVAL_METADATA]),
        (creating(**MANAGED) + obj("Namespace", "shop"), [{"name": "shop"} | TEAM]),
        (
            creating() + obj("Namespace", "shop", rest="  labels: {team: a}"),
            [{"name": "shop"} | TEAM],
        ),
        (creating(syncOptions=[], **MANAGED), []),
    ],
    ids=range(13),
)
def test_the_namespace_is_created(cluster, expected):
    result = follow(cluster, PLAIN | {"own/a.yaml": obj("Namespace", "shop")}, source={URL: "."})
    assert [r["metadata"] for r in result.resources if r["kind"] == "Namespace"] == expected


def test_a_kustomizations_chart_needs_helm_enabled_in_the_settings_at_hand():
    with pytest.raises(BuildError, match=r"kustomization.yaml:2: .*argocd-cm has --enable-helm"):
        follow(application() + settings(), CHART_IN_KUSTOMIZATION)
    enabled = settings(**{"kustomize.buildOptions": "--enable-helm"})
    assert "a" in names(follow(application() + enabled, CHART_IN_KUSTOMIZATION))


@pytest.mark.parametrize(
    ("block", "plugin", "files"),
    [
        ({"name": "p"}, {"p": "kustomize", "*": "helm"}, CHART_IN_KUSTOMIZATION),
        ({"name": "p"}, ["p=helm"], CHART),
        ({}, {"*": "directory"}, PLAIN),
    ],
)
def test_a_tool_stands_for_a_plugin(block, plugin, files):
    assert "a" in names(follow(application(plugin=block) + settings(), files, plugin=plugin))


def test_what_is_given_to_a_plugin_is_named_as_unused():
    block = {"name": "p", "env": [{"name": "TOKEN", "value": "hunter2"}]}
    (warning,) = follow(application(plugin=block), PLAIN, plugin={"p": "directory"}).warnings
    assert warning.endswith("without what the plugin would make of TOKEN")
    with pytest.raises(BuildError, match="plugin p must be one of kustomize, helm, directory"):
        follow(application(plugin=block), PLAIN, plugin={"p": "jsonnet"})


@pytest.mark.parametrize(
    "helm",
    [{"valueFiles": ["$v/a.yaml"]}, {"fileParameters": [{"name": "a", "path": "$v/a.yaml"}]}],
)
def test_a_missing_file_of_a_ref_is_told_where_it_starts(helm):
    sources = [own_source(helm=helm), own_source("values", ref="v")]
    with pytest.raises(BuildError, match=r"\$v/ starts at the top of its repository"):
        follow(with_spec(sources=sources), CHART | {"values/a.yaml": ""})


def test_variables_expand_within_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "GENERATED_CHARACTERS", 100)
    helm = {"parameters": [{"name": "v", "value": "$ARGOCD_APP_NAME" * 50}]}
    with pytest.raises(BuildError, match="add up past the limit of 100"):
        follow(application(helm=helm), CHART)


def test_a_source_hydrator_is_refused():
    with pytest.raises(BuildError, match="sourceHydrator is not supported"):
        follow(obj("Application", "a", api=API, rest="spec: {sourceHydrator: {drySource: {}}}"))


def test_an_application_that_deploys_itself_is_rendered_once():
    result = follow(application("root", path="cluster") + application(), PLAIN)
    assert names(result) == ["app", "root", "a"]
    assert named(result, "app")["metadata"]["annotations"][TRACKING].startswith("root:")


def test_only_hooks_that_run_are_applied():
    hooks = {
        "install": "{helm.sh/hook: 'test, post-install'}",
        "test": "{helm.sh/hook: test}",
        "rollback": "{helm.sh/hook: pre-rollback}",
        "argo": "{helm.sh/hook: test, argocd.argoproj.io/hook: PostSync}",
        "skip": "{argocd.argoproj.io/hook: Skip}",
    }
    text = "".join(annotated(*hook) for hook in hooks.items())
    assert names(follow(application(), {"app/a.yaml": text})) == ["app", "install", "argo"]


@pytest.mark.parametrize("files_of", [lambda text: {"app/a.yaml": text}, lambda t: chart(t, "app")])
def test_objects_may_share_a_generate_name(files_of):
    job = "---\napiVersion: batch/v1\nkind: Job\nmetadata: {generateName: migrate-}\n"
    result = follow(application(), files_of(job * 2))
    annotations = {TRACKING: "app:batch/Job:shop/"}
    metadata = {"generateName": "migrate-", "namespace": "shop", "annotations": annotations}
    assert [each["metadata"] for each in result.resources[1:]] == [metadata, metadata]


def test_the_last_of_twins_wins_with_a_warning():
    result = follow(application(), PLAIN | {"app/b.yaml": obj("ConfigMap", "a", "shop")})
    assert names(result) == ["app", "a"]
    assert result.warnings == [
        "app/b.yaml:2: ConfigMap shop/a is in Application argocd/app twice, and this one wins; "
        "the other one is from app/a.yaml:2"
    ]


@pytest.mark.parametrize(("cluster", "namespace"), [("in-cluster", None), ("far", "shop")])
def test_a_crd_of_another_application_gives_the_scope_in_its_cluster(cluster, namespace):
    spec = "spec: {group: example.com, names: {kind: Thing}, scope: Cluster}"
    files = {
        "app/a.yaml": obj("Thing", "a", api="example.com/v1"),
        "crds/a.yaml": obj("CustomResourceDefinition", "c", None, "apiextensions.k8s.io/v1", spec),
    }
    crds = application("crds", destination={"name": cluster}, path="crds")
    result = follow(application() + crds, files)
    assert named(result, "a")["metadata"].get("namespace") == namespace


def test_a_chart_with_no_namespace_is_a_split_release():
    write(CHART_IN_KUSTOMIZATION | {"cluster/a.yaml": application(namespace="gitops")})
    assert named(pykustomize.build("cluster", follow=True), "a")["data"]["ns"] == "gitops"
    (finding,) = pykustomize.check("cluster", follow=True)
    assert (finding.rule, finding.file, finding.line) == (
        "split-release",
        "app/kustomization.yaml",
        2,
    )
    assert "`namespace: shop`" in finding.advice


@pytest.mark.parametrize(
    ("source", "options"),
    [({"kustomize": {"namespace": "shop"}}, {}), ({}, {"helm_namespace_policy": "consistent"})],
)
def test_a_chart_for_the_destination_is_not_split(source, options):
    result = follow(application(**source), CHART_IN_KUSTOMIZATION, **options)
    assert (named(result, "a")["data"]["ns"], result.warnings) == ("shop", [])


@pytest.mark.parametrize(
    ("revision", "value"),
    [("a1" * 20, "a1a1a1a"), ("main", "PLACEHOLDER_ARGOCD_APP_REVISION_SHORT")],
)
def test_a_revision_is_known_only_from_a_full_hash(revision, value):
    helm = {"parameters": [{"name": "v", "value": "$ARGOCD_APP_REVISION_SHORT"}]}
    result = follow(application(helm=helm, targetRevision=revision), CHART)
    assert named(result, "a")["data"]["v"] == value
    assert ("is a placeholder" in str(result.warnings)) == ("PLACEHOLDER" in value)


@pytest.mark.parametrize(("revision", "count"), [("main", 0), ("v1.2.0", 1), ("1.*", 1)])
def test_the_working_tree_stands_for_a_tag_with_a_warning(revision, count):
    warnings = follow(application(targetRevision=revision), CHART).warnings
    assert [f"at {revision}, so" in each for each in warnings] == [True] * count


def test_the_load_restrictor_comes_from_settings_that_another_application_deploys():
    files = {"app/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": obj("ConfigMap", "a")}
    with pytest.raises(BuildError, match=r"outside the kustomization's folder.*argocd-cm"):
        follow(application(), files)
    assert "a" in names(follow(application(), files, load_restrictor="LoadRestrictionsNone"))
    lifted = settings(**{"kustomize.buildOptions": "--load-restrictor LoadRestrictionsNone"})
    cluster = application() + application("argo", path="argo")
    assert "a" in names(follow(cluster, files | {"argo/cm.yaml": lifted}))


def test_tracking_follows_the_settings():
    data = {"application.resourceTrackingMethod": "annotation+label", "installationID": "one"}
    result = follow(application(namespace="team") + settings(**data), PLAIN)
    metadata = named(result, "a")["metadata"]
    assert metadata["labels"] == {"app.kubernetes.io/instance": "team_app"}
    assert metadata["annotations"] == {
        TRACKING: "team_app:/ConfigMap:shop/a",
        "argocd.argoproj.io/installation-id": "one",
    }


def test_tracking_by_label_alone():
    data = {"application.resourceTrackingMethod": "label", "application.instanceLabelKey": "by"}
    metadata = named(follow(application() + settings(**data), PLAIN), "a")["metadata"]
    assert metadata == {"name": "a", "namespace": "shop", "labels": {"by": "app"}}


@pytest.mark.parametrize(
    ("server", "rules"), [("https://far", ["shared-object"]), ("https://b", [])]
)
def test_applications_clash_only_within_one_cluster(server, rules):
    by_name = application("one", destination={"name": "far", "namespace": "shop"})
    by_server = application("two", destination={"server": server, "namespace": "shop"})
    write(PLAIN | {"cluster/a.yaml": by_name + by_server + cluster_secret("far", "https://far")})
    assert [finding.rule for finding in pykustomize.check("cluster", follow=True)] == rules


@pytest.mark.parametrize(("own_namespace", "count"), [(None, 1), ("{{ .Release.Namespace }}", 0)])
def test_a_chart_for_another_namespace_is_split_if_a_template_names_none(own_namespace, count):
    files = CHART_IN_KUSTOMIZATION | chart(obj("ConfigMap", "a", own_namespace), "app/charts/db")
    warnings = follow(application(kustomize={"namespace": "db"}), files).warnings
    assert len(warnings) == count
    assert all("rendered for db" in each and "goes to shop" in each for each in warnings)


def test_explain_finds_each_setting_where_it_is_written():
    own = {"app/.argocd-source.yaml": "kustomize:\n  commonAnnotations: {patched: v}"}
    cluster = application(kustomize={"commonAnnotations": {"added": "v"}})
    write(KUSTOMIZED | own | {"cluster/a.yaml": cluster})
    lines = {
        "metadata.name": ("app/a.yaml", 5),
        "metadata.namespace": ("cluster/a.yaml", 7),
        "metadata.annotations.k": ("app/kustomization.yaml", 2),
        "metadata.annotations.added": ("cluster/a.yaml", 7),
        "metadata.annotations.patched": ("app/.argocd-source.yaml", 2),
        f"metadata.annotations.[{TRACKING}]": ("cluster/a.yaml", 5),
    }
    for field, line in lines.items():
        (explained,) = pykustomize.explain("cluster", "ConfigMap/a", field, follow=True)
        assert (explained.steps[-1].file, explained.steps[-1].line) == line, field


def test_an_encrypted_secret_stays_so_with_a_warning():
    result = follow(application(), {"app/a.yaml": encrypted("a", word="x")})
    assert named(result, "a")["stringData"]["word"].startswith("ENC[")
    assert ["encrypted with SOPS" in each for each in result.warnings] == [True]
