"""`check --all --follow` on many releases of one chart, against `build --follow`.

And `check --base` against `diff`, with old findings on both sides.
"""

import shlex

import pytest
import workloads
from launcher import on_one_core
from test_diff import commit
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


def followed_change():
    files = repository()
    del files[".git/config"]
    files["cluster/app3.yaml"] = files["cluster/app3.yaml"].replace("feature3", "misspelt")
    return files, ("cluster/app7.yaml", "example.com", "example.org"), ["--follow", "cluster"]


def recursive_change():
    files, file = workloads.repository(), "app-7/prod-eu/kustomization.yaml"
    files[file] += "patches: [{target: {name: gone}, patch: '- {op: remove, path: /a}'}]\n"
    return files, (file, "newTag: ", "newTag: new-"), ["--recursive", "."]


@pytest.mark.parametrize("change", [followed_change, recursive_change])
def test_only_new_findings(change, programs, launcher, figures, tmp_path):
    files, (file, old, new), (flag, folder) = change()
    commit(files, tmp_path)
    workloads.write_tree({file: files[file].replace(old, new)}, tmp_path)
    arguments = ["--base", "HEAD", flag, str(tmp_path / folder)]
    check, diff = ([programs["pykustomize"], name, *arguments] for name in ("check", "diff"))
    checked = launcher.run(check)
    assert checked.status == 0 and "that the merge base has too" in checked.errors
    assert launcher.run(diff).status == 1
    ours, other = launcher.seconds(on_one_core(check), on_one_core(diff))
    figures.append(f"check --base {flag}: {ours:.3g} s, diff {other:.3g} s ({ours / other:.2g})")
