"""Imports point one way, and a plain build loads only what it needs."""

import ast
import subprocess
import sys

from tests.support import ROOT, TESTDATA, chart, environment, obj, write

ORDER = """
    __main__ cli __init__ api chart_api builder result commands gitops history kustomize cluster
    helm kube sources go options base yaml limits errors
"""


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == "pykustomize":
            yield from (alias.name.replace("__version__", "__init__") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("pykustomize."):
            yield node.module.split(".")[1]


def test_imports_point_down():
    package, order = ROOT / "pykustomize", ORDER.split()
    upward = [
        f"{path.relative_to(package)} imports {part}"
        for path in package.rglob("*.py")
        for part in imported_parts(path)
        if order.index(part) < order.index(path.relative_to(package).parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_a_plain_build_leaves_the_slow_imports_alone():
    script = "import sys, pykustomize as p; p.build(sys.argv[1]).to_yaml(); print(*sys.modules)"
    command = [sys.executable, "-c", script, TESTDATA / "golden" / "names"]
    loaded = subprocess.check_output(command, env=environment(), text=True).split()
    slow = {"ruamel.yaml", "urllib.request", "subprocess", "pykustomize.helm", "dataclasses"}
    slow |= {f"pykustomize.{part}" for part in ("history", "gitops", "cluster")}
    slow |= {f"pykustomize.commands.{part}" for part in ("check", "diff", "explain", "edit")}
    assert slow.intersection(loaded) == set()


def test_a_build_with_a_chart_compiles_no_annotations(empty_folder):
    """base/tuples.py says why. Python makes a `ForwardRef` of each annotation that it compiles."""
    script = (
        "import sys, typing; typing.ForwardRef.__init__ = None;"
        "from pykustomize.cli import main; main()"
    )
    write({"kustomization.yaml": "helmCharts: [{name: app}]"} | chart(obj("Secret", "{{ 1 }}")))
    command = [sys.executable, "-c", script, "build", "--enable-helm"]
    assert "kind: Secret" in subprocess.check_output(command, env=environment(), text=True)
