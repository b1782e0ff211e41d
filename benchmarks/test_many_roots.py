"""Whole repositories, many releases, and how time grows with size."""

import os
from pathlib import Path

import pytest
import workloads
from launcher import on_one_core

import pykustomize


def test_all_roots_against_kustomize_on_each(programs, launcher, figures, pytestconfig, tmp_path):
    workloads.write_tree(workloads.repository(), tmp_path / "generated")
    for folder in [tmp_path / "generated", *pytestconfig.getoption("repository")]:
        builder = pykustomize.Builder(enable_helm=True, offline=True)
        results = builder.build_all(os.path.abspath(folder), on_error=lambda root, error: None)
        kustomize = on_one_core([programs["kustomize"], "build"])
        their_runs = [launcher.run([*kustomize, "--enable-helm", root]) for root in results]
        theirs = sum(run.seconds for run in their_runs)
        same = sum(
            run.output == result.to_yaml()
            for run, result in zip(their_runs, results.values(), strict=True)
        )
        ours = [programs["pykustomize"], "build", "-rkq", "--enable-helm", "--offline", str(folder)]
        one, all_cores = launcher.seconds(on_one_core(ours)), launcher.seconds(ours)
        figures.append(
            f"{Path(folder).name}: {len(results)} roots, {same} with kustomize's bytes; kustomize "
            f"{theirs:.3g} s, one core {one:.3g} s ({one / theirs:.2g}), all {all_cores:.3g} s"
        )


def test_two_hundred_releases(programs, launcher, figures, pytestconfig, tmp_path):
    workloads.write_tree(workloads.chart(), tmp_path)
    for chart in map(Path, [tmp_path / "charts/shop", *pytestconfig.getoption("chart")]):
        entries = (
            f"- {{name: {chart.name}, releaseName: r{n}, namespace: n{n}}}" for n in range(200)
        )
        text = f"helmGlobals: {{chartHome: {chart.absolute().parent}}}\nhelmCharts:\n"
        (tmp_path / "kustomization.yaml").write_text(text + "\n".join(entries))
        run = launcher.run([programs["pykustomize"], "build", "--enable-helm", str(tmp_path)])
        assert run.status == 0, run.errors
        figures.append(f"200 releases of {chart.name}: {run.seconds:.3g} s, {run.megabytes:.0f} MB")


@pytest.mark.parametrize(
    "workload", [workloads.dotted_targets, workloads.second_label, workloads.image_components]
)
def test_ten_times_the_size(workload, programs, launcher, figures, tmp_path):
    times = []
    for size in (1_000, 10_000):
        workloads.write_tree(workload(size), tmp_path / str(size))
        command = [programs["pykustomize"], "build", str(tmp_path / str(size))]
        assert launcher.run(command).status == 0
        times.append(launcher.seconds(command, rounds=3))
    small, large = times
    figures.append(f"{workload.__name__}: {small:.3g} s, then {large:.3g} s ({large / small:.2g})")
