"""The generated trees. Each function returns the files of one, by path."""

import textwrap
from functools import partial

FLEET_SIZES = (100, 400, 1_000, 2_000, 4_000, 10_000, 40_000)
RESOURCES_PER_APP = 4
STAGES = ("dev", "test", "staging", "prod-eu", "prod-us")


def _app(name):
    return f"""\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
  labels:
    app: {name}
spec:
  replicas: 1
  selector:
    matchLabels:
      app: {name}
  template:
    metadata:
      labels:
        app: {name}
    spec:
      serviceAccountName: {name}
      containers:
      - name: main
        image: example.com/{name}:1.0.0
        ports:
        - containerPort: 8080
        envFrom:
        - configMapRef:
            name: {name}
---
apiVersion: v1
kind: Service
metadata:
  name: {name}
spec:
  selector:
    app: {name}
  ports:
  - port: 80
    targetPort: 8080
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {name}
"""


def _patch(name, variable="STAGE"):
    return f"""\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: main
        env:
        - name: {variable}
          value: prod
"""


def _generator(name):
    return f"- name: {name}\n  literals:\n  - APP={name}\n  - LEVEL=info\n"


def tiny():
    return {
        "kustomization.yaml": "resources:\n- account.yaml\n",
        "account.yaml": "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n",
    }


def fleet(resources):
    """A base of apps, each with a generator, under an overlay that has a patch for each."""
    names = [f"app-{number}" for number in range(resources // RESOURCES_PER_APP)]
    files = {f"base/{name}.yaml": _app(name) for name in names}
    files |= {f"patches/{name}.yaml": _patch(name) for name in names}
    listed = "".join(f"- {name}.yaml\n" for name in names)
    generators = "".join(map(_generator, names))
    files["base/kustomization.yaml"] = f"resources:\n{listed}configMapGenerator:\n{generators}"
    files["kustomization.yaml"] = (
        "namespace: prod\nnamePrefix: eu-\nlabels:\n- pairs:\n    team: shop\nresources:\n- base\n"
        "patches:\n" + "".join(f"- path: patches/{name}.yaml\n" for name in names)
    )
    return files


def many_patches():
    names = [f"app-{number}" for number in range(20)]
    entries = []
    for number in range(100):
        name = names[number % len(names)]
        entries.append("- patch: |\n" + textwrap.indent(_patch(name, f"V{number}"), "    "))
        entries.append(
            f"- target: {{kind: Deployment, name: {name}}}\n"
            f'  patch: \'[{{"op": "add", "path": "/metadata/labels/l{number}", "value": "x"}}]\'\n'
        )
    return {
        "apps.yaml": "---\n".join(map(_app, names)),
        "kustomization.yaml": "resources:\n- apps.yaml\npatches:\n" + "".join(entries),
    }


def many_generators():
    entries = "".join(_generator(f"settings-{number}") for number in range(250))
    return {"kustomization.yaml": f"configMapGenerator:\n{entries}secretGenerator:\n{entries}"}


def large_crds():
    def properties(depth, path):
        text = "properties:\n"
        for number in range(8):
            name = f"{path}{number}"
            text += (
                f"  field{name}:\n    description: |-\n"
                f"      Field {name} says how the operator treats the objects that it selects.\n"
                "      If it is left out, the value of the enclosing object is used.\n"
                f"    type: {'object' if depth else 'string'}\n"
            )
            text += textwrap.indent(properties(depth - 1, name), "    ") if depth else ""
        return text

    def crd(number):
        return (
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
            f"metadata:\n  name: things{number}.example.com\n"
            "spec:\n  group: example.com\n  scope: Namespaced\n"
            f"  names: {{kind: Thing{number}, plural: things{number}}}\n"
            "  versions:\n  - name: v1\n    storage: true\n"
            "    schema:\n      openAPIV3Schema:\n        type: object\n"
        ) + textwrap.indent(properties(2, f"{number}x"), " " * 8)

    return {
        "crds.yaml": "---\n".join(map(crd, range(12))),
        "kustomization.yaml": "namespace: prod\nresources:\n- crds.yaml\n",
    }


def chart():
    helpers = """\
{{- define "name" -}}{{ printf "%s-%s" .root.Release.Name .part | trunc 63 }}{{- end }}
{{- define "labels" -}}
app.kubernetes.io/name: {{ include "name" . }}
app.kubernetes.io/version: {{ .root.Chart.Version | quote }}
{{- end }}
"""
    template = """\
{{- $scope := dict "root" . "part" "PART" }}
{{- with .Values.PART }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "name" $scope }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "labels" $scope | nindent 4 }}
spec:
  replicas: {{ .replicas | default 1 }}
  template:
    metadata:
      annotations:
        checksum/values: {{ toYaml . | sha256sum }}
    spec:
      containers:
      - name: main
        image: {{ tpl .image $ | quote }}
        resources: {{- toYaml .resources | nindent 10 }}
        env:
        {{- range $name, $value := .env }}
        - name: {{ upper $name }}
          value: {{ $value | quote }}
        {{- end }}
{{- end }}
"""
    values = """\
# The settings of PART.
PART:
  image: example.com/PART:{{ .Chart.Version }}
  resources:
    limits: {cpu: 500m, memory: 256Mi}
  env:
    level: info
    port: 8080
"""
    parts = [f"part{number}" for number in range(20)]
    files = {f"templates/{part}.yaml": template.replace("PART", part) for part in parts}
    files["templates/_helpers.tpl"] = helpers
    files["values.yaml"] = "".join(values.replace("PART", part) for part in parts)
    files["Chart.yaml"] = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
    return {f"charts/shop/{path}": text for path, text in files.items()} | {
        "kustomization.yaml": "namespace: prod\nhelmCharts:\n- name: shop\n  releaseName: shop\n"
    }


def _named_patches(names, target):
    operation = '[{"op": "add", "path": "/metadata/labels/patched", "value": "yes"}]'
    objects = (
        f"apiVersion: example.com/v1\nkind: Thing\nmetadata:\n  name: {name}\n"
        f"  labels: {{team: shop, app: {name}}}\n"
        for name in names
    )
    patches = (f"- target: {target.format(name)}\n  patch: '{operation}'\n" for name in names)
    return {
        "things.yaml": "---\n".join(objects),
        "kustomization.yaml": "resources: [things.yaml]\npatches:\n" + "".join(patches),
    }


def dotted_targets(size):
    """A patch for each resource, by a name with dots, which match any character."""
    names = [f"things{number}.group{number % 7}.example.com" for number in range(size)]
    return _named_patches(names, "{{kind: Thing, name: {}}}")


def second_label(size):
    """A patch for each resource, by two labels of which only the second tells them apart."""
    names = [f"app-{number}" for number in range(size)]
    return _named_patches(names, "{{labelSelector: 'team=shop,app={}'}}")


def image_components(size):
    """A component for each app, which sets that app's image."""
    names = [f"app-{number}" for number in range(size)]
    head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
    return {
        f"{name}/kustomization.yaml": f"{head}images: [{{name: example.com/{name}, newTag: v2}}]\n"
        for name in names
    } | {
        "apps.yaml": "---\n".join(map(_app, names)),
        "kustomization.yaml": f"resources: [apps.yaml]\ncomponents: [{', '.join(names)}]\n",
    }


def repository(roots=250):
    """Apps with a base each and five overlays, all of which use one component."""
    files = {
        "common/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\n"
        "kind: Component\nlabels:\n- pairs: {team: shop}\n"
    }
    for name in (f"app-{number}" for number in range(roots // len(STAGES))):
        files[f"{name}/base/app.yaml"] = _app(name)
        files[f"{name}/base/kustomization.yaml"] = (
            f"resources: [app.yaml]\nconfigMapGenerator:\n{_generator(name)}"
        )
        for stage in STAGES:
            patch = "patches:\n- path: patch.yaml\n" if stage.startswith("prod") else ""
            files[f"{name}/{stage}/kustomization.yaml"] = (
                f"namespace: {stage}\nresources: [../base]\ncomponents: [../../common]\n"
                f"images:\n- name: example.com/{name}\n  newTag: {stage}\n{patch}"
            )
            files |= {f"{name}/{stage}/patch.yaml": _patch(name)} if patch else {}
    return files


def write_tree(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


WORKLOADS = {
    "tiny": tiny,
    "small-overlay": partial(fleet, 20),
    "chart": chart,
    "many-patches": many_patches,
    "many-generators": many_generators,
    "large-crds": large_crds,
} | {f"fleet-{size}": partial(fleet, size) for size in FLEET_SIZES}
