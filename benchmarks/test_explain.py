"""`explain` against a plain build of the same tree."""

from functools import partial

import pytest
import workloads

QUESTIONS = {
    "tiny": (workloads.tiny, ["ServiceAccount/web"]),
    "chart": (workloads.chart, ["Deployment/shop-part1"]),
    "chart's values": (workloads.chart, ["--values", "shop"]),
    "large CRDs": (workloads.large_crds, ["CustomResourceDefinition/things1.example.com"]),
    "a patch for each of 2,000": (
        partial(workloads.second_label, 2_000),
        ["Thing/app-1", "metadata.labels.patched"],
    ),
    "fleet-4000": (partial(workloads.fleet, 4_000), ["Deployment/app-1"]),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_explain_against_build(name, programs, launcher, figures, tmp_path):
    files, question = QUESTIONS[name]
    workloads.write_tree(files(), tmp_path)
    build = [programs["pykustomize"], "build", "--enable-helm", str(tmp_path)]
    explain = [programs["pykustomize"], "explain", "--enable-helm", str(tmp_path), *question]
    for run in map(launcher.run, (build, explain)):
        assert run.status == 0, run.errors
    build, explain = launcher.seconds(build, explain, rounds=5)
    figures.append(f"{name}: build {build:.3g} s, explain {explain:.3g} s ({explain / build:.2g})")
