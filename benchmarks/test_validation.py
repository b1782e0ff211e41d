"""What the rules about the API server add to `check`, against a plain build of the same tree."""

from functools import partial

import pytest
import workloads

TREES = {
    "tiny": workloads.tiny,
    "chart": workloads.chart,
    "large CRDs": workloads.large_crds,
    "fleet-400": partial(workloads.fleet, 400),
    "fleet-4000": partial(workloads.fleet, 4_000),
}
WITHOUT = ["--ignore=invalid-object", "--ignore=broken-object", "--ignore=removed-api"]


@pytest.mark.parametrize("name", TREES)
def test_validation_against_build(name, programs, launcher, figures, tmp_path):
    workloads.write_tree(TREES[name](), tmp_path)
    build = [programs["pykustomize"], "build", "--enable-helm", str(tmp_path)]
    check = [programs["pykustomize"], "check", "--enable-helm", str(tmp_path)]
    for run in map(launcher.run, (build, check)):
        assert run.status in (0, 1), run.errors
    build, without, whole = launcher.seconds(build, check + WITHOUT, check, rounds=5)
    figures.append(
        f"{name}: build {build:.3g} s, check {whole:.3g} s, of which validation "
        f"{whole - without:.2g} s ({(whole - without) / build:.2g} builds)"
    )
