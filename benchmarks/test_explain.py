"""`explain` against a plain build of the same tree."""

from functools import partial
from statistics import median

import pytest
import workloads

ROUNDS = 3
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

    def seconds(command, *arguments):
        words = [programs["pykustomize"], command, "--enable-helm", str(tmp_path), *arguments]
        runs = [launcher.run(words) for _ in range(ROUNDS)]
        assert runs[0].status == 0, runs[0].errors
        return median(run.seconds for run in runs)

    build, explain = seconds("build"), seconds("explain", *question)
    figures.append(f"{name}: build {build:.3g} s, explain {explain:.3g} s ({explain / build:.2g})")
