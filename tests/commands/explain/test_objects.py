"""The steps that `explain` gives for the fields of an object."""

import pytest

import pykustomize
from tests.support import obj

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    revision: 1
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: web
        image: nginx:1
        args: [a, $(PORT)]
        envFrom:
        - configMapRef:
            name: settings
      - name: proxy
        image: envoy
"""
BASE = {
    "base/kustomization.yaml": "resources: [web.yaml]\n"
    "configMapGenerator:\n- name: settings\n  literals:\n  - a=1\n  - port=80\n",
    "base/web.yaml": DEPLOYMENT,
}
HEAD = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n"
CONTAINERS = "spec.template.spec.containers"
WEB = f"{CONTAINERS}.[name=web]"
K = "kustomization.yaml"


def explain(overlay, name, field=None, files=None, **options):
    tree = BASE | {K: f"resources: [base]\n{overlay}"} | (files or {})
    return pykustomize.explain(".", name, field, files=tree, **options)


def steps(*arguments, **options):
    (history,) = explain(*arguments, **options)
    return [(s.file, s.line, s.by, "REMOVED" if s.removed else s.value) for s in history.steps]


@pytest.mark.parametrize(
    ("overlay", "field", "expected"),
    [
        ("", "metadata.annotations.revision", ("base/web.yaml", 6, "resource", "1")),
        ("replicas:\n- name: web\n  count: 3", "spec.replicas", (K, 4, "replicas", 3)),
        ("namespace: prod", "metadata.namespace", (K, 2, "namespace", "prod")),
        ("namePrefix: a-", "metadata.name", (K, 2, "namePrefix", "a-web")),
        ("nameSuffix: -a", "metadata.name", (K, 2, "nameSuffix", "web-a")),
        ("commonLabels:\n  a: b\n  c: d", "metadata.labels.c", (K, 4, "commonLabels", "d")),
        (
            "labels:\n- pairs: {a: b}\n- pairs:\n    x.io/a: c",
            "metadata.labels.[x.io/a]",
            (K, 5, "labels", "c"),
        ),
        (
            "commonAnnotations:\n  a: b",
            "metadata.annotations.a",
            (K, 3, "commonAnnotations", "b"),
        ),
        (
            "replacements:\n- source: {kind: ConfigMap, fieldPath: data.port}\n"
            "  targets: [{select: {name: web}, fieldPaths: [spec.replicas]}]",
            "spec.replicas",
            (K, 3, f"replacement from data.port of ConfigMap settings (base/{K}:6)", 80),
        ),
        (
            "vars:\n- name: PORT\n  objref: {apiVersion: v1, kind: ConfigMap, name: settings}\n"
            "  fieldref: {fieldPath: data.port}",
            f"{WEB}.args.1",
            (K, 3, f"var PORT from data.port of ConfigMap settings-kb52c2762k (base/{K}:6)", "80"),
        ),
    ],
)
def test_the_last_step(overlay, field, expected):
    assert steps(overlay, "Deployment/web", field)[-1] == expected


def test_each_entry_of_images_is_a_step():
    overlay = "images:\n- name: nginx\n  newName: mine\n- name: other\n- name: mine\n  newTag: v2"
    assert steps(overlay, "Deployment/web", f"{WEB}.image") == [
        ("base/web.yaml", 13, "resource", "nginx:1"),
        (K, 4, "images", "mine:1"),
        (K, 7, "images", "mine:v2"),
    ]


def test_a_merge_patch_gives_the_line_inside_it():
    patch = f"{HEAD}spec:\n  template:\n    spec:\n      containers:\n      - name: proxy\n"
    inline = "".join(f"    {line}\n" for line in f"{patch}        image: b".splitlines())
    overlay = f"patches:\n- path: p.yaml\n- patch: |\n{inline}"
    files = {"p.yaml": f"{HEAD}---\n{patch}        image: a"}
    assert steps(overlay, "Deployment/web", f"{CONTAINERS}.[name=proxy].image", files) == [
        ("base/web.yaml", 19, "resource", "envoy"),
        ("p.yaml", 15, "patch", "a"),
        (K, 14, "patch", "b"),
    ]


def json_patch(operations):
    return f"patches:\n- target: {{name: web}}\n  patch: |\n{operations}"


def test_each_operation_of_a_json_patch_is_a_step():
    overlay = json_patch("""\
    - op: replace
      path: /spec/replicas
      value: true
    - op: remove
      path: /spec/replicas
    - op: replace
      path: /spec
      value:
        paused: true
        replicas: 2
""")
    assert steps(overlay, "Deployment/web", "spec.replicas")[1:] == [
        (K, 7, "patch (replace /spec/replicas)", True),
        (K, 9, "patch (remove /spec/replicas)", "REMOVED"),
        (K, 14, "patch (replace /spec)", 2),
    ]


@pytest.mark.parametrize(
    ("operation", "field"),
    [
        (
            "op: replace, path: /spec/template/spec/containers/1/name, value: new",
            "[name=new].image",
        ),
        (
            "op: replace, path: /spec/template/spec/containers/1/name, value: x",
            "[name=proxy].image",
        ),
        ("op: remove, path: /spec/template/spec/containers/0", "0.image"),
    ],
)
def test_an_item_keeps_its_history_when_it_is_renamed_or_moved(operation, field):
    found = steps(json_patch(f"    - {{{operation}}}"), "Deployment/web", f"{CONTAINERS}.{field}")
    assert found == [("base/web.yaml", 19, "resource", "envoy")]


def test_a_field_that_is_gone_shows_who_removed_it():
    patch = f"{HEAD}spec:\n  template:\n    spec:\n      containers:\n"
    files = {"p.yaml": f"{patch}      - name: proxy\n        $patch: delete\n"}
    gone = explain(
        "patches: [{path: p.yaml}]", "Deployment/web", f"{CONTAINERS}.[name=proxy]", files
    )
    assert [(each.field.rpartition(".")[2], each.value, each.steps[-1][:5]) for each in gone] == [
        (key, None, ("p.yaml", 10, "patch", None, True)) for key in ("image", "name")
    ]


def test_an_object_that_is_gone_shows_who_removed_it():
    files = {"p.yaml": f"{HEAD}$patch: delete\n"}
    found = steps("patches: [{path: p.yaml}]", "Deployment/web", "spec.replicas", files)
    assert found[-1] == ("p.yaml", 5, "patch", "REMOVED")


def test_a_reference_takes_the_line_that_renamed_its_referent():
    name = steps("namePrefix: a-", "ConfigMap/settings", "metadata.name")
    assert [step[:3] for step in name] == [
        (f"base/{K}", 3, "configMapGenerator"),
        (K, 2, "namePrefix"),
        (f"base/{K}", 3, "hash of the content"),
    ]
    final = name[-1][-1]
    reference = steps("namePrefix: a-", "Deployment/web", f"{WEB}.envFrom.0.configMapRef.name")
    assert reference[-1] == (f"base/{K}", 3, f"reference to ConfigMap {final}", final)


def test_a_generator_gives_the_literal_the_env_line_or_the_file():
    overlay = """\
generatorOptions:
  labels: {general: x}
configMapGenerator:
- name: settings
  behavior: merge
  literals: [a=2]
  envs: [my.env]
  files: [f=my.txt]
  options:
    labels: {own: x}
"""
    files = {"my.env": "# note\n\nb=3\n", "my.txt": "text"}
    found = {h.field: h.steps[-1][:2] for h in explain(overlay, "ConfigMap/settings", None, files)}
    expected = {
        "data.a": (K, 7),
        "data.b": ("my.env", 3),
        "data.f": ("my.txt", 1),
        "data.port": (f"base/{K}", 6),
        "metadata.labels.general": (K, 3),
        "metadata.labels.own": (K, 11),
    }
    assert {field: found[field] for field in expected} == expected


def test_a_config_under_transformers_gives_its_own_line():
    rest = "labels:\n  a: b\nfieldSpecs: [{path: metadata/labels, create: true}]"
    files = {"t.yaml": obj("LabelTransformer", "t", api="builtin", rest=rest)}
    found = steps("transformers: [t.yaml]", "Deployment/web", "metadata.labels.a", files)
    assert found == [("t.yaml", 7, "LabelTransformer", "b")]


def test_what_has_no_file_says_so():
    def pause(resources):
        resources[0]["spec"]["paused"] = True

    assert steps("", "Deployment/web", "metadata.namespace", namespace="a") == [
        (None, None, "namespace, from namespace", "a")
    ]
    assert steps("", "Deployment/web", "spec.paused", transformers=[pause]) == [
        (None, None, "function, from <transformer pause>", True)
    ]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (f"{CONTAINERS}.*.image", ["[name=web].image", "[name=proxy].image"]),
        (f"{CONTAINERS}.[name=^pro].image", ["[name=proxy].image"]),
        (f"{CONTAINERS}.-", ["1.image", "1.name"]),
        (f"{CONTAINERS}[0].args", ["0.args.0", "0.args.1"]),
        (f"{WEB}.args.[=a]", ["[name=web].args.0"]),
    ],
)
def test_a_path_can_name_several_fields(field, expected):
    found = explain("", "Deployment/web", field)
    assert [each.field.removeprefix(f"{CONTAINERS}.") for each in found] == expected


TWINS = {
    f"{name}/{K}": f"resources: [../base]\nnamespace: {name}\nnamePrefix: {name}-" for name in "ab"
} | {K: "resources: [a, b]"}


@pytest.mark.parametrize("name", ["b/Deployment/web", "deployment/b-web", "Deployment.apps/b-web"])
def test_an_object_answers_to_each_of_its_names(name):
    assert explain("", name, "metadata.name", TWINS)[0].value == "b-web"


@pytest.mark.parametrize(
    ("name", "field", "message"),
    [
        ("Deployment/web", None, "could mean Deployment a/a-web, Deployment b/b-web"),
        ("Deployment/b-wbe", None, "the nearest are Deployment b/b-web"),
        ("web", None, "must have the form"),
        ("Deployment/a-web", "spec.replica", "the nearest are spec.replicas"),
        ("Deployment/a-web", "spec.replicas.x", "spec.replicas has no fields"),
    ],
)
def test_a_tie_or_a_miss_is_an_error(name, field, message):
    with pytest.raises(pykustomize.BuildError, match=message):
        explain("", name, field, TWINS)


def test_a_secret_stays_hidden_where_it_is_copied_to():
    overlay = """\
secretGenerator:
- name: db
  literals: [password=hunter2]
replacements:
- source: {kind: Secret, fieldPath: data.password}
  targets: [{select: {kind: ConfigMap}, fieldPaths: [data.a]}]
- source: {kind: ConfigMap, fieldPath: data.a}
  targets:
  - select: {name: web}
    fieldPaths: [metadata.annotations.revision, spec.template.spec.containers.1.name]
"""
    assert "aHVudGVyMg" not in repr(explain(overlay, "Deployment/web"))
    for name, field in [("Secret/db", "data"), ("Deployment/web", "metadata.annotations")]:
        assert steps(overlay, name, field)[-1][-1] == "(hidden)"
        assert steps(overlay, name, field, show_secrets=True)[-1][-1] == "aHVudGVyMg=="


def test_what_a_json_patch_copies_from_a_secret_and_an_age_key_are_hidden():
    root = {
        "secretGenerator": [{"name": "s", "literals": ["a=hunter2"]}],
        "commonAnnotations": {"key": "AGE-SECRET-KEY-1" + "Q" * 58},
        "patches": [
            {"target": {"kind": "Secret"}, "patch": "- {op: copy, from: /data/a, path: /type}"}
        ],
    }
    hidden = [h.field for h in pykustomize.explain(root, "Secret/s") if h.value == "(hidden)"]
    assert hidden == ["data.a", "metadata.annotations.key", "type"]
