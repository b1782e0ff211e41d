"""What Python's garbage collector costs the library on a very large build."""

import sys

import workloads

BUILD = "import gc, sys, pykustomize; {}; pykustomize.build(sys.argv[1]).to_yaml()"


def test_the_library_against_the_command(programs, launcher, figures, tmp_path):
    workloads.write_tree(workloads.fleet(40_000), tmp_path)
    commands = {
        "the command": [programs["pykustomize"], "build"],
        "the library": [sys.executable, "-Pc", BUILD.format("pass")],
        "the library with higher thresholds": [
            sys.executable,
            "-Pc",
            BUILD.format("gc.set_threshold(200_000, 20, 20)"),
        ],
    }
    for command in commands.values():
        command.append(str(tmp_path))
        assert launcher.run(command).status == 0
    for name, seconds in zip(commands, launcher.seconds(*commands.values(), rounds=3), strict=True):
        figures.append(f"fleet-40000, {name}: {seconds:.3g} s")
