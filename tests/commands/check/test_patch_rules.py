import pytest

from tests.commands.check.trees import check, patched, rules, workload
from tests.support import build, obj

pytestmark = pytest.mark.usefixtures("empty_folder")

WEB = """name: web, image: web, securityContext: {runAsUser: 1},
    env: [{name: A, value: a}, {name: B, valueFrom: {fieldRef: {fieldPath: b}}}],
    ports: [{containerPort: 53, protocol: UDP}, {containerPort: 80}],
    volumeMounts: [{name: v, mountPath: /v}, {name: w, mountPath: /w}],
    livenessProbe: {httpGet: {port: 80}}"""
POD = f"""containers: [{{{WEB}}}],
    initContainers: [{{name: a, image: a}}, {{name: b, image: b}}, {{name: c, image: c}}],
    volumes: [{{name: v, emptyDir: {{}}}}, {{name: w, configMap: {{name: w}}}}]"""
ROLLOUT = {"kind": "Rollout", "api": "argoproj.io/v1alpha1"}
FEW, MANY = list(range(8)), list(range(20))
TARGET = "target: {kind: Deployment}"


def in_web(fields):
    return f"containers: [{{name: web, {fields}}}]"


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ("image: new, env: [{name: C, value: c}], args: [a], command: null", ""),
        ("env: [{name: A, $patch: delete}]", ""),
        ("env: [{$patch: replace}, {name: C, value: c}]", ""),
        ("env: [{$patch: replace}]", ""),
        ("securityContext: {$patch: replace}", ""),
        ("securityContext: {$patch: delete}", ""),
        ("resources: {}", ""),
        ("ports: [{containerPort: 53, protocol: UDP, $patch: delete}]", ""),
        ("ports: [{containerPort: 53, protocol: TCP}]", ""),
        ("ports: [{containerPort: 80, name: http}]", ""),
        ("env: [{name: A, value: a, $patch: replace}]", ""),
        ("env: [{name: A, value: new, $patch: replace}]", "ignored-patch"),
        ("env: [{name: A, value: x}, {name: A, value: y}]", "ignored-patch"),
        ("env: [{name: A, $patch: delete}, {name: A, value: y}]", "ignored-patch"),
        ("env: [{name: Z, $patch: delete}]", "ignored-patch"),
        ("env: [{value: c}]", "ignored-patch"),
        ("env: []", "ignored-patch"),
        ("securityContext: {}", "ignored-patch"),
        ("image: a, image: b", "ignored-patch"),
        ("ports: [{containerPort: 80, protocol: TCP, name: http}]", "ignored-patch"),
        ("ports: [{containerPort: 80, protocol: UDP}]", "ignored-patch"),
        ("ports: [{containerPort: 80, $patch: delete}]", "ignored-patch"),
        ("args: [a, {$patch: delete}]", "ignored-patch broken-object"),
        ("envFrom: [{$patch: replace}]", "ignored-patch broken-object"),
        ("$deleteFromPrimitiveList/args: [a]", "ignored-patch broken-object"),
        (
            "securityContext: {$retainKeys: [runAsGroup], runAsGroup: 1}",
            "ignored-patch broken-object",
        ),
        ("volumeMounts: [{name: v, $patch: delete}]", "ignored-patch overreach"),
        ("env: [{name: B, value: b}]", "broken-object"),
        ("env: [{name: B, value: b, valueFrom: null}]", ""),
        ("env: [{name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}]", "broken-object"),
        ("livenessProbe: {tcpSocket: {port: 80}}", "broken-object"),
        ("volumeMounts: [{name: x, mountPath: /x}]", "broken-object"),
        ("image: null", "broken-object"),
        ("env: [{name: A, value: 5}]", "broken-object"),
        ("env: [{name: A, value: '5'}]", ""),
        ("ports: [{containerPort: 80, name: a}, {containerPort: 81, name: a}]", "broken-object"),
        ("env: [{name: A}, {$patch: delete}]", "overreach"),
        ("env: [{$patch: delete}]", ""),
        ("envFrom: [{configMapRef: {name: a}, secretRef: {name: a}}]", "broken-object"),
        ("env: [{name: C, value: $(A)}]", "changed-order"),
        ("env: [{name: A}, {name: C, value: $(A)}]", ""),
        ("env: [{name: C, value: $$(A) $(C) $(ELSEWHERE)}]", ""),
    ],
)
def test_a_patch_of_a_container(fields, found):
    findings = patched(workload(POD), workload(in_web(fields)))
    assert set(rules(findings)) == set(found.split())


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ("initContainers: [{name: a, image: new}]", ""),
        ("initContainers: [{name: new, image: new}]", ""),
        ("initContainers: [{name: b}, {name: a}]", ""),
        ("initContainers: [{name: c, image: new}]", "changed-order"),
        ("initContainers: [{name: a}, {name: c, image: new}]", "changed-order"),
        ("initContainers: [{name: typo, args: [a]}]", "broken-object"),
        ("volumes: [{name: w, secret: {secretName: w}}]", "broken-object"),
        ("volumes: [{name: w, $patch: delete}]", "broken-object"),
    ],
)
def test_a_patch_of_a_pod(fields, found):
    assert rules(patched(workload(POD), workload(fields))) == found.split()


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("Deployment", "strategy: {rollingUpdate: {maxSurge: 1}}", "strategy: {type: Recreate}"),
        ("Deployment", "replicas: 1", "containers: [{name: a, image: a}]"),
        ("Deployment", "replicas: 1", "selector: {matchLabels: {app: other}}"),
        ("Service", "ports: [{name: a, port: 80}]", "ports: [{name: a, port: 81}]"),
        ("Service", "type: NodePort, ports: [{port: 80, nodePort: 30000}]", "type: ClusterIP"),
        ("Service", "clusterIP: None", "type: LoadBalancer"),
        ("PersistentVolume", "hostPath: {path: /}, capacity: {a: 1}", "nfs: {server: a, path: /}"),
        (
            "Ingress",
            "defaultBackend: {service: {name: a}}",
            "defaultBackend: {resource: {name: a}}",
        ),
        (
            "Ingress",
            "defaultBackend: {service: {port: {number: 1}}}",
            "defaultBackend: {service: {port: {name: a}}}",
        ),
        ("PodDisruptionBudget", "minAvailable: 1", "maxUnavailable: 1"),
    ],
)
def test_other_objects_that_no_cluster_takes(kind, old, new):
    apis = {"Deployment": "apps", "Ingress": "networking.k8s.io", "PodDisruptionBudget": "policy"}
    api = f"{apis[kind]}/v1" if kind in apis else "v1"
    resource, patch = (obj(kind, "a", api=api, rest=f"spec: {{{spec}}}") for spec in (old, new))
    assert rules(patched(resource, patch)) == ["broken-object"]


@pytest.mark.parametrize(
    ("path", "value", "found"),
    [
        ("containers/-", "{name: new, image: a}", False),
        ("containers/-", "{name: a, image: a}", True),
        ("containers/-", "{image: a}", True),
        ("volumes/-", "{name: v, emptyDir: {}}", True),
        ("containers/0/env/-", "[{name: C}]", True),
        ("containers/0/env", "{name: C}", True),
        ("containers/0/env", "[{name: C}]", False),
    ],
)
def test_a_json_patch_that_adds_a_namesake_or_the_wrong_shape(path, value, found):
    patch = f"- {{op: add, path: /spec/template/spec/{path}, value: {value}}}"
    assert rules(patched(workload(POD), patch, TARGET)) == ["broken-object"] * found


@pytest.mark.parametrize(
    ("data", "found"),
    [("a: x, $patch: delete", True), ("a: x, b: x, $patch: delete", False), ("a: null", False)],
)
def test_a_delete_beside_a_key_removes_the_whole_mapping(data, found):
    resource, patch = (obj("ConfigMap", "a", rest=f"data: {{{d}}}") for d in ("a: x, b: x", data))
    assert rules(patched(resource, patch)) == ["overreach"] * found


@pytest.mark.parametrize(
    ("request_", "limit", "found"),
    [("1Gi", "1G", True), ("1.5", "1200m", True), ("100m", "0.1", False), ("2", "'${A}'", False)],
)
def test_a_limit_below_the_request(request_, limit, found):
    resource = workload(in_web(f"image: a, resources: {{requests: {{memory: {request_}}}}}"))
    patch = workload(in_web(f"resources: {{limits: {{memory: {limit}}}}}"))
    assert rules(patched(resource, patch)) == ["broken-object"] * found


def test_a_mount_that_lost_its_volume_is_blamed_on_the_volumes():
    patch = workload(f"{in_web('tty: true')},\n  volumes: [{{name: w, $patch: delete}}]")
    [finding] = patched(workload(POD), patch)
    assert "volumes" in patch.splitlines()[finding.line - 1]


def test_a_json_patch_is_blamed_by_its_operation():
    env = "/spec/template/spec/containers/0/env"
    patch = (
        f"- {{op: add, path: {env}/1/value, value: b}}\n"
        f"- {{op: add, path: {env}/0, value: {{name: C, value: $(A)}}}}"
    )
    found = [(f.rule, f.file, f.line) for f in patched(workload(POD), patch, TARGET)]
    assert found == [("broken-object", "patch.yaml", 1), ("changed-order", "patch.yaml", 2)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("containers: [{name: new}]", "containers: [{name: new, image: new}]"),
        ("initContainers: [{name: b}]", "initContainers: [{name: a}, {name: b}]"),
    ],
)
def test_what_a_later_patch_mends_is_no_finding(first, second):
    assert patched(workload(POD), workload(first)) != []
    assert patched(workload(POD), workload(first) + workload(second)) == []


def test_what_was_broken_before_the_patch_is_not_its_fault():
    assert patched(workload("containers: [{name: web}]"), workload(in_web("args: [a]"))) == []


@pytest.mark.parametrize(
    ("patch", "entry", "found"),
    [
        (obj("Pod", "a", rest="  labels: {old: null}"), "", False),
        (obj("Pod", "a", rest="  labels: {old: null}"), "target: {kind: Pod}", True),
        (obj("Pod", "dummy", "dummy", rest="spec: {hostname: b}"), "target: {kind: Pod}", False),
        (obj("Pod", "a", "moved"), "target: {kind: Pod}", True),
        (obj("Pod", "a", "moved", rest="spec: {hostname: b}"), "target: {kind: Pod}", True),
        (obj("Pod", "b"), "target: {kind: Pod}", True),
        (obj("Pod", "b"), "target: {kind: Pod}, options: {allowNameChange: true}", False),
        (obj("Pod", "a", rest="$patch: replace\nspec: {hostname: b}"), "", True),
    ],
)
def test_a_patch_of_metadata_or_of_a_whole_object(patch, entry, found):
    resource = obj("Pod", "a", rest="  labels: {old: x}\nspec: {}")
    assert rules(patched(resource, patch, entry)) == ["ignored-patch"] * found


def test_a_delete_that_suits_only_some_targets():
    files = {"a.yaml": workload(POD) + workload(in_web("image: a"), name="b")}
    files["patch.yaml"] = workload(in_web("env: [{name: A, $patch: delete}]"))
    kustomization = f"resources: [a.yaml]\npatches: [{{path: patch.yaml, {TARGET}}}]"
    assert check(kustomization, files) == build(kustomization, files).warnings == []


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("a: [{name: x, b: 1, c: 1}]", "a: [{name: x, b: 2}]", "a[x].c"),
        ("a: [{name: x, b: {c: 1, d: 1}}]", "a: [{name: x, b: {c: 2}}]", "a[x].b.d"),
        ("a: [{name: x, b: 1}, {name: y}]", "a: [{name: x, b: 2}]", "a[y]"),
        ("env: [{name: X, value: x}]", "env: [{name: Y, value: y}]", "env[X]"),
        ("a: [{metadata: {name: x}, b: 1}]", "a: [{metadata: {name: x}}]", "a[x].b"),
        ("a: [{name: x, port: 1}]", "a: [{name: y, port: 2}]", "a[x]"),
        ("a: [{b: [{name: x, c: 1}]}]", "a: [{b: [{name: x, d: 1}]}]", "b[x].c"),
        (f"a: [{{name: x, b: {FEW}, c: 1}}]", f"a: [{{name: x, b: {FEW}, d: 1}}]", "a[x].c"),
        (f"a: [{{name: x, b: {MANY}, c: 1}}]", f"a: [{{name: x, b: {MANY}, d: 1}}]", None),
        ("a: [{name: x, b: 1}, {name: y, b: 2}]", "a: [{name: y, b: 2}]", None),
        ("subjects: [{kind: A, name: x}]", "subjects: [{kind: A, name: y}]", None),
        ("a: [{name: x, b: 1}]", "a: [{name: x, b: 2}, {name: y}]", None),
        ("parentRefs: [{name: x}]", "parentRefs: [{name: y}]", None),
        ("a: [{b: 1}]", "a: [{c: 1}]", None),
        ("env: [{name: X, value: x}]", "env: []", None),
        ("env: [{name: X, value: x}]", "env: [{name: X, valueFrom: {a: b}}]", None),
        ("a: [{name: x, b: [1, 2, 3, 4, 5], c: 1}]", "a: [{name: x, b: [1, 2, 3, 4, 5]}]", None),
    ],
)
def test_a_list_of_a_custom_resource(old, new, lost):
    resource, patch = (obj("A", "a", api="a.b/v1", rest=f"spec: {{{s}}}") for s in (old, new))
    findings = patched(resource, patch, select=["lost-fields"])
    found = [(f.rule, f.message.rpartition("drops ")[2]) for f in findings]
    assert found == ([("lost-fields", lost)] if lost else [])


def test_an_item_with_no_name_in_the_object_wipes_the_others():
    resource = workload(in_web("image: a, env: [{name: A}, {name: B}, {value: c}]"))
    assert "lost-fields" in rules(patched(resource, workload(in_web("env: [{name: D}]"))))


def test_a_patch_for_another_program_may_hold_directives():
    patch = "spec: {postRenderers: [{patchesStrategicMerge: [{$patch: delete}]}]}"
    assert patched(obj("A", "a", api="a.b/v1"), obj("A", "a", api="a.b/v1", rest=patch)) == []


INLINE = """resources: [a.yaml]
patches:
- patch: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      template:
        spec:
          containers: COMMENT
          - {name: web, env: [{name: KEY, value: hunter2}]}
"""


def test_build_warns_with_the_line_inside_an_inline_patch_and_shows_no_value():
    files = {"a.yaml": workload(in_web("image: hunter2"), **ROLLOUT)}
    [warning] = build(INLINE.replace("COMMENT", ""), files).warnings
    assert warning.startswith("kustomization.yaml:10: ") and warning.endswith("[lost-fields]")
    assert "containers[web].image" in warning and "hunter2" not in warning


@pytest.mark.parametrize(
    ("comment", "is_silenced"),
    [
        ("# pykustomize: ignore[lost-fields]", True),
        ("# meant  # pykustomize: ignore[overreach, lost-fields]", True),
        ("# pykustomize: ignore[overreach]", False),
        ("# pykustomize: ignore", False),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_comment_silences_the_finding_and_the_warning(comment, is_silenced, line_end):
    kustomization = INLINE.replace("COMMENT", comment).replace("\n", line_end)
    tree = kustomization, {"a.yaml": workload(in_web("image: a"), **ROLLOUT)}
    assert len(check(*tree)) == len(build(*tree).warnings) == (not is_silenced)
