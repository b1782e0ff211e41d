"""`check --all --follow` on many releases of one chart, against `build --follow`."""

import shlex

import workloads
from test_follow import flux_object

RELEASES, FEATURES = 30, 400
FEATURE = """\
{{- range $name, $feature := .Values.FEATURE }}
{{- $scope := dict "root" $ "part" $name }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "name" $scope }}
  labels: {{- include "labels" $scope | nindent 4 }}
data:
  host: {{ tpl $feature.host $ | quote }}
  port: {{ $feature.port | default 80 | quote }}
{{- end }}
"""
# The API server refuses a Deployment that selects no pods.
SELECTED_PODS = """\
  selector: {matchLabels: {app: shop}}
  template:
    metadata:
      labels: {app: shop}
"""


def repository():
    """As with bjw-s's app-template, a release uses little of what its chart can do."""
    files = {".git/config": ""}
    for path, text in workloads.chart().items():
        if path.startswith("charts/"):
            files[path] = text.replace("  template:\n    metadata:\n", SELECTED_PODS)
    features = (FEATURE.replace("FEATURE", f"feature{n}") for n in range(FEATURES))
    files["charts/shop/templates/features.yaml"] = "".join(features)
    source = {"kind": "GitRepository", "name": "flux-system"}
    for number in range(RELEASES):
        spec = {
            "chart": {"spec": {"chart": "./charts/shop", "sourceRef": source}},
            "values": {f"feature{number}": {"web": {"host": "{{ .Release.Name }}.example.com"}}},
        }
        files[f"cluster/app{number}.yaml"] = flux_object(
            "helm", "HelmRelease", f"app{number}", spec
        )
    return files


def test_many_releases_of_one_chart(programs, launcher, figures, pytestconfig, tmp_path):
    workloads.write_tree(repository(), tmp_path)
    given = map(shlex.split, pytestconfig.getoption("followed"))
    generated = [str(tmp_path / "cluster")]
    for arguments in [generated, *given]:
        build = [programs["pykustomize"], "build", "--follow", *arguments]
        check = [programs["pykustomize"], "check", "--all", "--follow", *arguments]
        built, checked = launcher.run(build), launcher.run(check)
        assert built.status == 0, built.errors
        assert checked.status in (0, 1), checked.errors
        ours, whole = launcher.seconds(check, build, rounds=5)
        name = "the generated tree" if arguments is generated else arguments[-1]
        figures.append(f"check of {name}: {ours:.3g} s, build {whole:.3g} s ({ours / whole:.2g})")
