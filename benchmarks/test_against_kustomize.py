"""Runs both programs in turn on each tree, once their outputs are seen to agree."""

import time
from statistics import median

from report import Row

import pykustomize

# A tree gets fewer rounds if kustomize would need longer than this for them all.
SECONDS_FOR_ROUNDS = 30


def test_tree(tree, programs, launcher, benchmark, rows, pytestconfig):
    name, folder = tree
    cap, restrictor = pytestconfig.getoption("cap"), pytestconfig.getoption("load_restrictor")
    arguments = ["build", "--enable-helm", f"--load-restrictor={restrictor}", folder]

    def theirs():
        return launcher.run([programs["kustomize"], *arguments], cap)

    def ours(*flags):
        run = launcher.run([programs["pykustomize"], *arguments, *flags])
        assert run.status == 0, run.errors
        return run

    def in_process():
        start = time.perf_counter()
        pykustomize.build(folder, enable_helm=True, load_restrictor=restrictor).to_yaml()
        return time.perf_counter() - start

    first = theirs()
    finished = first.status is not None
    assert not first.status, first.errors
    # The default policy differs from kustomize on purpose. It is the one that is timed.
    output = ours("--helm-namespace-policy=upstream").output
    if finished and output != first.output:
        assert _differences(output, first.output, theirs().output) == []

    their_runs, our_runs = [], []
    rounds = min(pytestconfig.getoption("rounds"), int(SECONDS_FOR_ROUNDS / first.seconds))
    benchmark.pedantic(
        lambda: our_runs.append(ours()),
        setup=lambda: their_runs.append(theirs() if rounds and finished else first),
        rounds=max(rounds, 3),
    )
    row = Row(
        name=name,
        resources=output.count("\n---\n") + bool(output),
        kustomize_finished=finished,
        kustomize_seconds=median(run.seconds for run in their_runs),
        kustomize_megabytes=median(run.megabytes for run in their_runs),
        seconds=median(run.seconds for run in our_runs),
        megabytes=median(run.megabytes for run in our_runs),
        library_seconds=median(in_process() for _ in our_runs),
    )
    benchmark.extra_info.update(row.with_ratios())
    rows.append(row)


def _differences(ours, theirs, theirs_again):
    """Return the numbers of the lines that differ, but for those with random or clock values."""
    texts = [text.splitlines() for text in (ours, theirs, theirs_again)]
    assert len(texts[0]) in (len(texts[1]), len(texts[2])), "the outputs differ in length"
    lines = enumerate(zip(*texts, strict=False), 1)
    return [number for number, (our, their, again) in lines if our != their == again]
