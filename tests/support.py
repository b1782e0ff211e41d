"""Small trees for the tests of whole builds."""

import os
import subprocess
import sys
from pathlib import Path

import pykustomize

ROOT = Path(__file__).parent.parent
TESTDATA = ROOT / "testdata"
COMMAND = [sys.executable, "-m", "pykustomize"]


def obj(kind, name, namespace=None, api="v1", rest=""):
    line = f"  namespace: {namespace}\n" if namespace else ""
    return f"---\napiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n{line}{rest}\n"


def chart(template, folder="charts/app", values="", **other_files):
    name = folder.rpartition("/")[2]
    return {
        f"{folder}/Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n",
        f"{folder}/values.yaml": values,
        f"{folder}/templates/all.yaml": template,
    } | {f"{folder}/{path}": text for path, text in other_files.items()}


def build(kustomization, files=None, **options):
    """Build a tree that is wholly in memory."""
    tree = {"kustomization.yaml": kustomization} | (files or {})
    return pykustomize.build(files=tree, enable_helm=True, **options)


def namespaces(result):
    return {r["metadata"]["name"]: r["metadata"].get("namespace") for r in result.resources}


def write(files):
    for name, content in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def environment(**variables):
    return os.environ | {"PYTHONPATH": str(ROOT)} | variables


def run(*arguments, **variables):
    """Run the command in a process of its own."""
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, encoding="utf-8", env=environment(**variables)
    )
