"""Bad input gets the file, the line and the cause."""

import re

import pytest

from pykustomize import BuildError, ChartError, InputError, NotAllowedError, ResourceError
from tests.support import build, chart, obj

pytestmark = pytest.mark.usefixtures("empty_folder")

FILES = {
    "web.yaml": obj("Deployment", "web", api="apps/v1") + obj("Service", "web"),
    "twin.yaml": obj("Service", "web", "other"),
    "nameless.yaml": "kind: Service\nmetadata: {name: a}\n---\nkind: Pod\n",
    "broken.yaml": "kind: Pod\nmetadata:\n  name: [a\n",
    "repeats.yaml": "kind: Pod\nmetadata:\n  name: a\n  name: b\n",
    "typo.yaml": "# a patch\n" + obj("Deployment", "wep", api="apps/v1"),
    "listed.yaml": obj("Pod", "a", rest="  annotations: [{a: b}]"),
    "spaceless.yaml": obj("Pod", "a", rest="  annotations:\n    a:b"),
    "nested.yaml": obj("Pod", "a", rest='  annotations:\n    a: {"b": 1}'),
    "joined.yaml": obj("Pod", "a") + "apiVersion: v1\n",
    "squeezed.yaml": "kind: Pod\nmetadata:\n  name:a\n",
    "pasted.yaml": "kind: Pod\nmetadata:\n\xa0\xa0name: a\n",
    "unseen.yaml": obj("Pod", "a", rest="spec:\n\xa0\xa0a: b\nstatus:\n  a:\xa0b"),
    "conflict.yaml": obj("Pod", "a", rest="<<<<<<< ours\na: 1\n=======\n>>>>>>> theirs"),
    "mv.yaml": "- {op: move, from: /metadata/name, path: /metadata/generateName}\n",
    "bad.env": b"A=1\nB=\xff\n",
    "part/kustomization.yaml": "kind: Component\nnamePrefix: a-\n",
    "base/kustomization.yaml": "resources: [../web.yaml]\n",
    "loop/kustomization.yaml": "resources: [..]\n",
    "near/Kustomization.yaml": "namePrefix: a\n",
    "both/kustomization.yaml": "namePrefix: a\n",
    "both/kustomization.yml": "namePrefix: a\n",
}
HERE = "kustomization.yaml"
WEB = "resources: [web.yaml]\n"


def config(kind, rest="", api="builtin"):
    return f"transformers:\n- '{{apiVersion: {api}, kind: {kind}, metadata: {{name: a{rest}}}}}'"


# fmt: off
CASES = [
    ("", InputError, HERE, None, "the kustomization is empty"),
    ("- a", InputError, HERE, 1, "the file must be a mapping"),
    (WEB + "namePrefx: a", InputError, HERE, 2, 'the nearest known field is "namePrefix"'),
    ("images:\n- name: a\n  newtagg: b", InputError, HERE, 3, '"newTag"'),
    ("images:\n- name: a\n  newTag: 1.10", InputError, HERE, 3, "put it in quotes"),
    (WEB + "kind: Other", InputError, HERE, 2, "Kustomization or Component"),
    (WEB + "apiVersion: v1", InputError, HERE, 2, "kustomize.config.k8s.io/v1beta1"),
    (WEB + "openapi: {version: v9}", InputError, HERE, 2, "v1.21.2"),
    (WEB + "sortOptions: {order: up}", InputError, HERE, 2, "fifo or legacy"),
    ("resources:\n- web.yaml\n- gone.yaml", InputError, HERE, 3, "gone.yaml does not exist"),
    ('resources: ["a\\0b"]', InputError, HERE, 1, "NUL"),
    ("resources: [near]", InputError, HERE, 1, "only Kustomization.yaml"),
    ("replacements: [{sourceValue: a, targets: []}]", InputError, HERE, 1, "needs targets"),
    ("patches: [{patch: '[{op: add}]'}]", InputError, HERE, 1, "must be JSON, not YAML"),
    ("resources:\n- web.yaml\n-", InputError, HERE, 3, "the entry is empty"),
    ("resources: [listed.yaml]", InputError, "listed.yaml", 6, "must be a mapping"),
    ("resources: [both]", InputError, HERE, 1, "keep one"),
    ("resources: [part]", InputError, HERE, 1, "list it under components"),
    ("components: [base]", InputError, HERE, 1, "list it under resources"),
    ("resources: [loop]", InputError, "loop/" + HERE, 1, "cycle"),
    ("resources: [web.yaml, base]", NotAllowedError, "base/" + HERE, 1, "LoadRestrictionsNone"),
    ("resources: [nameless.yaml]", InputError, "nameless.yaml", 4, "Pod has no metadata.name"),
    ("resources: [broken.yaml]", InputError, "broken.yaml", 3, "invalid YAML"),
    ("resources: [repeats.yaml]", InputError, "repeats.yaml", 4, "name"),
    ("resources: [web.yaml, web.yaml]", ResourceError, "web.yaml", 2, "reached in two ways"),
    ("resources: [web.yaml, twin.yaml]\nnamespace: a", ResourceError, "twin.yaml", 2, "web.yaml"),
    (WEB + "patches: [{path: typo.yaml}]", ResourceError, "typo.yaml", 3, "are Deployment web"),
    (WEB + "patches: [{path: gone.yaml}]", InputError, HERE, 2, "gone.yaml does not exist"),
    (WEB + "patches:\n- patch: |\n    kind: Pod\n    a: b: c", InputError, HERE, 5, "invalid YAML"),
    (WEB + "patches: [{patch: '[{\"op\": \"remove\"}]'}]", InputError, HERE, 2, "needs a target"),
    (WEB + "patches:\n- path: typo.yaml\n  target: {name: (}", InputError, HERE, 4, "regular"),
    (WEB + "replicas: [{name: wep, count: 1}]", ResourceError, HERE, 2, "Deployment web"),
    (WEB + "replacements: [{source: {}, targets: [{}]}]", ResourceError, HERE, 2, "several"),
    (WEB + "vars: [{name: A, objref: {name: b}}]", ResourceError, HERE, 2, "not in the build"),
    ("secretGenerator: [{name: a, envs: [bad.env]}]", InputError, "bad.env", 2, "UTF-8"),
    ("secretGenerator: [{name: a, literals: [a=1, a=2]}]", InputError, HERE, 1, '"a" twice'),
    ("secretGenerator: [{name: a, behavior: merge}]", ResourceError, HERE, 1, "no Secret a to"),
    ("secretGenerator:\n- name: a\n- name: a", ResourceError, HERE, 3, "behavior: merge"),
    ("helmCharts: [{name: gone}]", ChartError, HERE, 1, "no chart at charts/gone"),
    ("resources: [joined.yaml]", InputError, "joined.yaml", 7, "need a line --- between"),
    ("resources: [squeezed.yaml]", InputError, "squeezed.yaml", 1, "missing after the colon"),
    ("resources: [pasted.yaml]", InputError, "pasted.yaml", 1, "no-break space"),
    ("patches: [{path: conflict.yaml}]", InputError, "conflict.yaml", 6, "conflict marker"),
    ("namespace:a\n" + WEB, InputError, HERE, 1, "missing after the colon"),
    ("images:\n- name:a", InputError, HERE, 2, "missing after the colon"),
    ("resources:\n  -web.yaml", InputError, HERE, 1, "missing after the dash"),
    ("images:\n- name: a\n\xa0\xa0newTag: b", InputError, HERE, 3, "no-break space"),
    ("patches:\n- patch: |\n\n    kind:Pod\n    a: b", InputError, HERE, 4, "after the colon"),
    ("resources: ['*.yaml']", InputError, HERE, 1, "wildcards are not expanded"),
    ("resources: [web.yaml\xa0]", InputError, HERE, 1, "no-break space"),
    ("resources:\n- |\n  kind: Pod\n  a: git@b:c", InputError, HERE, 2, "inline YAML"),
    ("secretGenerator:\n- name: a\n  envs:\n  - a=b", InputError, HERE, 4, "it is a literal"),
    ("secretGenerator: [{name: a, files: [a=b]}]", InputError, HERE, 1, "under literals"),
    (WEB + "patches: [{path: mv.yaml, target: {}}]", ResourceError, "mv.yaml", None, "no metadata"),
    ("patches:\n- patch: |\n    # a\n    kind: Pod", InputError, HERE, 4, "no metadata.name"),
    (config("LabelTransformers"), InputError, HERE, 2, "the nearest is LabelTransformer"),
    (config("Mine", api="example.com/v1"), InputError, HERE, 2, "found by folder are not"),
    (config("Mine", ", configFn: {container: {image: a}}", "a/v1"), InputError, HERE, 2, "contain"),
    (config("Mine", ", configFn: {exec: {path: a}}", "a/v1"), NotAllowedError, HERE, 2, "_exec"),
]
# fmt: on


@pytest.mark.parametrize(("kustomization", "kind", "file", "line", "cause"), CASES)
def test_a_mistake_is_placed_and_explained(kustomization, kind, file, line, cause):
    with pytest.raises(kind) as caught:
        build(kustomization, FILES)
    assert (caught.value.file.replace("\\", "/"), caught.value.line) == (file, line)
    assert cause in caught.value.message


def test_a_template_error_names_the_file_the_line_and_the_includes():
    helpers = {"templates/_helpers.tpl": '{{ define "inner" }}\n{{ fail "no way" }}{{ end }}'}
    with pytest.raises(ChartError) as caught:
        build("helmCharts: [{name: app}]", chart('\n\n{{ include "inner" . }}', **helpers))
    assert (caught.value.file, caught.value.line) == ("charts/app/templates/_helpers.tpl", 2)
    assert "no way" in str(caught.value)
    assert "all.yaml:3" in str(caught.value)


def test_a_generator_beside_a_chart_is_sent_to_an_overlay():
    kustomization = "helmCharts: [{name: app}]\nconfigMapGenerator: [{name: a, behavior: merge}]"
    with pytest.raises(ResourceError, match="move the generator to an overlay"):
        build(kustomization, chart(obj("ConfigMap", "a")))


def test_a_validator_may_not_change_resources():
    validator = obj("PrefixTransformer", "a", api="builtin", rest="prefix: a-")
    files = FILES | {"check.yaml": validator + "fieldSpecs: [{path: metadata/name}]"}
    with pytest.raises(ResourceError, match="changes Deployment web"):
        build(WEB + "validators: [check.yaml]", files)


SECRET = obj("Secret", "login", rest="stringData:\n  password: hunter2")


@pytest.mark.parametrize(
    ("kustomization", "secret"),
    [
        ("secretGenerator: [{name: a, literals: [hunter2]}]", ""),
        ("secretGenerator: [{name: a, literals: [{a: hunter2}]}]", ""),
        ("secretGenerator: [{name: a, files: [a=hunter2==]}]", ""),
        ("secretGenerator: [{name: a, password:hunter2}]", ""),
        ("resources: [s.yaml]", obj("Secret", "a", rest="data: {a:hunter2, a:hunter2}")),
        ("resources: [s.yaml, s.yaml]", SECRET),
        ("resources: [s.yaml]", SECRET.replace("hunter2", '"hunter2')),
        ("resources: [s.yaml]", SECRET.replace("hunter2", "*hunter2")),
        ("resources: [s.yaml]", SECRET.replace("hunter2", "!!int hunter2")),
        ("resources: [s.yaml]", SECRET.replace("  name: login\n", "")),
        ("resources: [s.yaml]", "hunter2"),
        ("patches: [{path: s.yaml}]", SECRET),
        (
            "resources: [s.yaml]\nreplacements:\n- targets: [{}]\n  source:\n"
            "    fieldPath: stringData.password\n    options: {delimiter: x, index: 3}",
            SECRET,
        ),
        (
            "resources: [s.yaml]\npatches:\n- target: {}\n"
            "  patch: '- {op: test, path: /stringData/password, value: other}'",
            SECRET,
        ),
    ],
)
def test_no_message_shows_a_secret(kustomization, secret):
    with pytest.raises(BuildError) as caught:
        build(kustomization, {"s.yaml": secret})
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("kustomization", "warning"),
    [
        ("resources: [spaceless.yaml]", "spaceless.yaml:6: dropped the annotations of Pod a"),
        ("resources: [nested.yaml]", "nested.yaml:7: emptied the annotation a"),
        ("resources: [unseen.yaml]", "unseen.yaml:7: a no-break space"),
        ("resources: [unseen.yaml]", "unseen.yaml:8: a no-break space"),
        ("bases: [web.yaml]", "bases is deprecated; use resources"),
        (WEB + "patchesJSON6902: []", "patchesJson6902 is deprecated"),
        (WEB + WEB, 'kustomization.yaml:2: the key "resources" is repeated'),
        (WEB + "buildMetadata: [origins]", 'unknown buildMetadata "origins"'),
        ("secretGenerator: [{name: a, behavior: Merge}]", 'ignored the behavior "Merge"'),
        (WEB + "vars: [{name: A, objref: {version: v1, kind: Service, name: web}}]", "never used"),
        (config("LabelTransformer", "}, lables: {a: b"), 'ignored the unknown field "lables"'),
    ],
)
def test_what_is_skipped_or_old_gets_a_warning(kustomization, warning):
    assert warning in "\n".join(build(kustomization, FILES).warnings)


@pytest.mark.parametrize(
    ("written", "annotations"),
    [
        ("annotations: {a: one, a: two}", {"a": "two"}),
        ("annotations: {a: one}\n  annotations: {a: two, b: two}", {"a": "one", "b": "two"}),
        ("annotations: {a: x, a: one}\n  annotations: {b: 1, b: 2}", {"a": "one", "b": "2"}),
        ("annotations: {a: one}\n  annotations:\n  annotations: {b: x}", {"a": "one", "b": "x"}),
        ("annotations: {a: one}\n  annotations: {}", {"a": "one"}),
    ],
)
def test_repeats_among_annotations_are_built_with_a_warning(written, annotations):
    result = build("resources: [a.yaml]", {"a.yaml": obj("Pod", "a", rest="  " + written)})
    assert result.resources[0]["metadata"]["annotations"] == annotations
    assert re.match(r'a.yaml:[67]: the key "\w+" is repeated', result.warnings[0])


def test_repeated_annotations_in_a_list():
    text = "{kind: List, items: [{kind: Pod, metadata: {name: a, annotations: {a: b, a: c}}}]}"
    [pod] = build("resources: [a.yaml]", {"a.yaml": text}).resources
    assert pod["metadata"]["annotations"] == {"a": "c"}


@pytest.mark.parametrize(
    "rest",
    [
        "  labels: {a: b, a: c}",
        "  labels: {a: b}\n  labels: {c: d}",
        "  annotations: {a: b}\n  annotations: [c]",
        "  annotations: {<<: {a: b}, <<: {c: d}}",
        "spec: {template: {metadata: {annotations: {a: b, a: c}}}}",
    ],
)
def test_other_repeats_in_a_resource_are_refused(rest):
    with pytest.raises(InputError, match="is repeated"):
        build("resources: [a.yaml]", {"a.yaml": obj("Pod", "a", rest=rest)})
