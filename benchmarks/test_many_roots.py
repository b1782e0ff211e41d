"""Whole repositories, many releases, and how time grows with size."""

import os
from pathlib import Path
from statistics import median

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
        ours = [programs["pykustomize"], "build", "-rkq", "--enable-helm", "--offline", str(folder)]
        their_runs, our_times = [], []
        # Our runs are spread among kustomize's, as a machine's speed drifts.
        for number, root in enumerate(results):
            their_runs.append(launcher.run([*kustomize, "--enable-helm", root]))
            if number % max(1, len(results) // 8) == 0:
                our_times.append(launcher.seconds(on_one_core(ours), ours, rounds=1))
        one, all_cores = map(median, zip(*our_times, strict=True))
        theirs = sum(run.seconds for run in their_runs)
        same = sum(
            run.output == result.to_yaml()
            for run, result in zip(their_runs, results.values(), strict=True)
        )
        figures.append(
            f"{Path(folder).name}: {len(results)} roots, {same} with kustomize's bytes; kustomize "
            f"{theirs:.3g} s, one core {one:.3g} s ({one / theirs:.2g}), all {all_cores:.3g} s"
        )


def test_two_processes(programs, launcher, figures, tmp_path):
    workloads.write_tree(workloads.repository(4_000), tmp_path)
    command = [programs["pykustomize"], "build", "--recursive", str(tmp_path)]
    assert launcher.run(command).status == 0
    one, two = launcher.seconds([*command, "--jobs=1"], [*command, "--jobs=2"], rounds=5)
    figures.append(f"4,000 roots: one process {one:.3g} s, two {two:.3g} s ({one / two:.3g})")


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
    commands = []
    for size in (1_000, 10_000):
        workloads.write_tree(workload(size), tmp_path / str(size))
        commands.append([programs["pykustomize"], "build", str(tmp_path / str(size))])
        assert launcher.run(commands[-1]).status == 0
    small, large = launcher.seconds(*commands, rounds=3)
    figures.append(f"{workload.__name__}: {small:.3g} s, then {large:.3g} s ({large / small:.2g})")
