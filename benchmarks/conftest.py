"""The options and fixtures of the benchmarks. docs/performance.md says how to run them."""

import os
import shutil
import sysconfig
from pathlib import Path

import plot
import pytest
import report
from launcher import Launcher
from workloads import WORKLOADS, write_tree

ROWS = pytest.StashKey[list]()
FIGURES = pytest.StashKey[list]()


def pytest_addoption(parser):
    add = parser.getgroup("pykustomize").addoption
    add("--folder", action="append", default=[], help="measure this tree, not the generated ones")
    add("--repository", action="append", default=[], help="also build all roots of this folder")
    add("--chart", action="append", default=[], help="also measure the chart in this folder")
    add("--followed", action="append", default=[], help="flags and a folder for `--follow`")
    add("--load-restrictor", default="LoadRestrictionsRootOnly", help="passed to both programs")
    add("--cap", type=int, default=180, help="stop kustomize after this many seconds")
    add("--rounds", type=int, default=9, help="the most runs of each program on a tree")
    add("--results", type=Path, help="write the results to this file as JSON")
    add("--plot", type=Path, help="write the fleets' times to this file as SVG")


def pytest_configure(config):
    config.stash[ROWS] = []
    config.stash[FIGURES] = []


def pytest_generate_tests(metafunc):
    if "tree" in metafunc.fixturenames:
        metafunc.parametrize(
            "tree", metafunc.config.getoption("folder") or WORKLOADS, indirect=True
        )


@pytest.fixture
def tree(request, tmp_path):
    """The name and the folder of a tree."""
    if request.config.getoption("folder"):
        folder = os.path.abspath(request.param)
        return folder, folder
    write_tree(WORKLOADS[request.param](), tmp_path)
    return request.param, str(tmp_path)


@pytest.fixture(scope="session")
def programs():
    found = {name: shutil.which(name) for name in ("kustomize", "helm")}
    found["pykustomize"] = shutil.which("pykustomize", path=sysconfig.get_path("scripts"))
    if missing := [name for name, path in found.items() if path is None]:
        pytest.exit(f"cannot find {' or '.join(missing)}; see docs/performance.md", 1)
    return found


@pytest.fixture(scope="session")
def launcher():
    launcher = Launcher()
    yield launcher
    launcher.close()


@pytest.fixture
def rows(pytestconfig):
    return pytestconfig.stash[ROWS]


@pytest.fixture
def figures(pytestconfig):
    """Lines of text for the summary."""
    return pytestconfig.stash[FIGURES]


def pytest_terminal_summary(terminalreporter, config):
    rows = config.stash[ROWS]
    if rows:
        terminalreporter.section("pykustomize against kustomize")
        terminalreporter.write_line("\n".join(report.table(rows)))
    if figures := config.stash[FIGURES]:
        terminalreporter.section("figures")
        terminalreporter.write_line("\n".join(figures))
    if path := config.getoption("results"):
        path.write_text(report.as_json(rows))
    if path := config.getoption("plot"):
        path.write_text(plot.draw(rows))
