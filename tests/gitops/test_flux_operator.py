"""Flux Operator's ResourceSet and FluxInstance."""

import hashlib
import json
import textwrap
import zlib

import pytest

import pykustomize
from tests.commands.check.trees import check_sketches
from tests.gitops.support import config_map, follow, kustomization, named, names, secret
from tests.support import chart, obj, write

GROUP = "fluxcd.controlplane.io"
LABEL = "  labels: {team: a}\n"


def operator(kind, name="set", rest="", **spec):
    return obj(kind, name, "flux-system", f"{GROUP}/v1", f"{rest}spec: {json.dumps(spec)}")


def provider(name, rest="", **values):
    return operator("ResourceSetInputProvider", name, rest, type="Static", defaultValues=values)


def item(name, kind="ConfigMap", annotations=None, **fields):
    metadata = {"name": name, "namespace": "flux-system", "annotations": annotations or {}}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata} | fields


def with_template(template, inputs="[{a: x}]"):
    """The template starts on line 9."""
    spec = f"spec:\n  inputs: {inputs}\n  resourcesTemplate: |\n{textwrap.indent(template, '    ')}"
    return obj("ResourceSet", "set", "flux-system", f"{GROUP}/v1", spec).removeprefix("---\n")[:-1]


def made(cluster="", **spec):
    return follow(operator("ResourceSet", **spec) + cluster)


def test_each_resource_is_made_for_each_input_and_once_for_each_name():
    skipped = {f"{GROUP}/reconcile": "<< if eq inputs.n 2.0 >>disabled<< else >>enabled<< end >>"}
    resources = [item("c<< inputs.n >>", n="<< inputs.n >>"), item("same", n="<< inputs.n >>")]
    result = made(
        inputs=[{"n": 1}, {"n": 2}],
        resources=[*resources, item("s<< inputs.n >>", annotations=skipped)],
        commonMetadata={"labels": {"a": "b"}},
    )
    assert names(result) == ["set", "c1", "c2", "same", "s1"]
    assert named(result, "same")["n"] == 1
    assert named(result, "c2")["metadata"]["labels"] == {
        "a": "b",
        f"resourceset.{GROUP}/name": "set",
        f"resourceset.{GROUP}/namespace": "flux-system",
    }


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("<< inputs.n | quote >>", "1e+06"),
        ("<< inputs.n | int >>", 1000000),
        ("<< inputs.provider.kind >> {{ kept }}", "ResourceSet {{ kept }}"),
        ('<< print ">>" | quote >>', ">>"),
        ('<< "Crème & Tom\'s_PR/1 " | slugify >>', "creme-and-toms_pr-1"),
        ('<< repeat 40 "a " | slugify | len >>', 63),
        ("<< inputs.map | toYaml | nindent 4 >>", {"a": [1]}),
        ('<< get inputs "absent" | default "d" >>', "d"),
    ],
)
def test_an_action(action, expected):
    cluster = with_template(obj("Pod", "p", rest=f"v: {action}"), "[{'n': 1000000, map: {a: [1]}}]")
    assert named(follow(cluster), "p")["v"] == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("v: << inputs.absent >>", "nothing gives .absent"),
        ("v: << now >>", "do not have this function"),
        ("v: << inputs.a >>: b", "in what the template prints"),
        ("v: << end >>", "unexpected"),
    ],
)
def test_an_error_has_the_line_of_the_template(line, message):
    cluster = with_template("<<- if true >>\n<<- end >>\n" + obj("Pod", "p", rest=line))
    with pytest.raises(pykustomize.InputError, match=message) as caught:
        follow(cluster)
    assert cluster.split("\n")[caught.value.line - 1].strip() == line


def test_a_finding_has_the_line_of_the_template():
    template = """\
<<- range $name := list "a" "b" >>
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: << $name >>, namespace: flux-system}
spec:
  <<- if false >>
  suspend: true
  <<- end >>
  chart: {spec: {chart: charts/app, sourceRef: {kind: GitRepository, name: flux-system}}}
  values:
    tpyo: << inputs.a >>
<<- end >>
"""
    files = chart(config_map("{{ .Release.Name }}", a="{{ .Values.a }}"), values="a: b")
    write(files | {"cluster/all.yaml": with_template(template)})
    found = check_sketches("cluster", follow=True)
    assert {(each.rule, each.line) for each in found} == {("unused-value", 20)}


def test_steps_come_in_order_and_make_no_object_twice():
    steps = [{"name": "one", "resources": [item("a")]}, {"resourcesTemplate": config_map("b")}]
    assert names(made(steps=steps)) == ["set", "a", "b"]
    with pytest.raises(pykustomize.ResourceError, match="an earlier step makes ConfigMap"):
        made(steps=steps[:1] * 2)


def test_providers_follow_the_own_inputs_in_the_order_of_their_names():
    providers = provider("z", v="z") + provider("b", LABEL, v="b") + provider("other", v="other")
    inputs_from = [{"name": "z"}, {"selector": {"matchLabels": {"team": "a"}}}]
    resources = [item("made-<< inputs.v >>")]
    result = made(providers, inputs=[{"v": "own"}], inputsFrom=inputs_from, resources=resources)
    assert (names(result)[4:], result.warnings) == (["made-own", "made-b", "made-z"], [])
    assert names(made(inputsFrom=inputs_from[1:], resources=resources)) == ["set"]


def test_inputs_are_permuted():
    result = made(
        provider("my-tag", v="t"),
        inputs=[{"v": "a"}, {"v": "b"}],
        inputsFrom=[{"name": "my-tag"}],
        inputStrategy={"name": "Permute"},
        resources=[item("<< inputs.set.v >>-<< inputs.my_tag.v >>", id="<< inputs.id >>")],
    )
    assert names(result)[2:] == ["a-t", "b-t"]
    assert named(result, "b-t")["id"] == zlib.adler32(b"set=1/my_tag=0")


def test_inputs_that_only_a_cluster_has_fail_unless_supplied():
    pulls = operator("ResourceSetInputProvider", "pulls", type="GitHubPullRequest")
    resources = [item("pr-<< inputs.id >>")]
    cluster = operator("ResourceSet", inputsFrom=[{"name": "pulls"}], resources=resources) + pulls
    with pytest.raises(pykustomize.ResourceError, match=r"ResourceSet flux-system/set: only the"):
        follow(cluster)
    files = {"live.yaml": pulls + "status: {exportedInputs: [{id: '7'}]}"}
    assert names(follow(cluster, files, supply=["live.yaml"]))[2:] == ["pr-7"]


def test_the_id_of_a_static_provider_is_a_placeholder():
    result = made(provider("p"), inputsFrom=[{"name": "p"}], resources=[item("c<< inputs.id >>")])
    assert names(result)[2:] == ["cPLACEHOLDER_id_p"]
    assert "is a placeholder" in str(result.warnings)


def test_too_much_output_is_refused():
    with pytest.raises(pykustomize.LimitError):
        made(inputs=[{}] * 500, resources=[item("c", v='<< repeat 1000000 "a" >>')])


def test_data_is_copied_and_hashed():
    resources = [
        item("copy", "Secret", {f"{GROUP}/copyFrom": "flux-system/s"}),
        item("user", "Pod", {f"{GROUP}/checksumFrom": "Secret/flux-system/copy"}),
    ]
    result = made(secret("s", key="v"), resources=resources)
    assert named(result, "copy")["stringData"] == {"key": "v"}
    digest = hashlib.sha256(b"Secret/flux-system/copy\0key\0v\0").hexdigest()
    assert (
        named(result, "user")["metadata"]["annotations"][f"{GROUP}/checksum"] == f"sha256:{digest}"
    )


def test_a_copy_of_what_is_not_at_hand_gives_placeholders():
    copy = item("copy", annotations={f"{GROUP}/copyFrom": "elsewhere/c"})
    sources = {"substituteFrom": [{"kind": "ConfigMap", "name": "copy", "optional": True}]}
    cluster = operator("ResourceSet", resources=[copy]) + kustomization("apps", postBuild=sources)
    result = follow(cluster, {"apps/x.yaml": config_map("x", a="${A}")})
    assert named(result, "x")["data"] == {"a": "PLACEHOLDER_A"}


@pytest.mark.parametrize(
    ("kind", "name", "warnings"), [("GitRepository", "", 0), ("OCIRepository", "fleet", 1)]
)
def test_an_instance_syncs_the_working_tree_with_its_patches(kind, name, warnings):
    patch = "- {op: add, path: /spec/targetNamespace, value: shop}"
    patches = [
        {"target": {"kind": "Kustomization"}, "patch": patch},
        {"target": {"kind": "Deployment"}, "patch": patch},
        {"patch": obj("Deployment", "helm-controller", api="apps/v1")},
    ]
    sync = {"kind": kind, "name": name, "url": "oci://r.test/a", "ref": "main", "path": "apps"}
    cluster = operator("FluxInstance", "flux", sync=sync, kustomize={"patches": patches})
    write({"cluster/all.yaml": cluster, "apps/x.yaml": config_map("web")})
    result = pykustomize.build("cluster", follow=True)
    assert names(result) == ["flux", name or "flux-system", name or "flux-system", "web"]
    assert named(result, "web")["metadata"]["namespace"] == "shop"
    assert len(result.warnings) == warnings
    assert check_sketches("cluster", follow=True) == []
