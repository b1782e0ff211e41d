"""Renders a loaded chart again and again with other values, against `helm template`."""

import time
from pathlib import Path
from statistics import median

import workloads

import pykustomize


def test_loaded_chart(programs, launcher, figures, pytestconfig, tmp_path):
    workloads.write_tree(workloads.chart(), tmp_path)
    folders = pytestconfig.getoption("chart") or [tmp_path / "charts" / "shop"]
    ratios = {}
    for folder in map(Path, folders):
        if times := _times(folder, programs["helm"], launcher, pytestconfig.getoption("rounds")):
            theirs, first, again = times
            ratios[folder.name] = again / theirs
            figures.append(
                f"{folder.name}: helm template {theirs * 1000:.0f} ms; load and render "
                f"{first * 1000:.0f} ms; render again {again * 1000:.1f} ms, {again / theirs:.2f}"
            )
        else:
            figures.append(f"{folder.name}: left out, as helm refuses these values")
    slowest = max(ratios, key=ratios.get)
    figures.append(
        f"a loaded chart against helm template, over {len(ratios)} charts: median "
        f"{median(ratios.values()):.2f}, at most {ratios[slowest]:.2f} ({slowest})"
    )


def _times(folder, helm, launcher, rounds):
    """Return the seconds of helm, of our first render and of a later one, or None if helm fails."""
    command = [helm, "template", "bench", str(folder)]
    if launcher.run(command).status:
        return None
    start = time.perf_counter()
    chart = pykustomize.load_chart(folder)
    chart.template("bench")
    first = time.perf_counter() - start

    theirs, ours = [], []
    for number in range(rounds):
        # Nearly every chart has this key, and prints it in many places.
        setting = f"nameOverride=name{number}"
        run = launcher.run([*command, "--set", setting])
        if run.status:
            return None
        theirs.append(run.seconds)
        start = time.perf_counter()
        rendered = chart.template("bench", set=setting)
        ours.append(time.perf_counter() - start)
        # Random text differs from run to run, so the lines themselves cannot be compared.
        assert rendered.text.count("\n# Source: ") == run.output.count("\n# Source: ")
    return median(theirs), first, median(ours)
