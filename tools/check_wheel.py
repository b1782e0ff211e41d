"""Builds the wheel, installs it in a folder of its own, and builds the README's example with it.

usage: check_wheel.py EMPTY_FOLDER

It leaves the installation, with the crypto extra, in EMPTY_FOLDER/venv.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPILED = (".so", ".pyd", ".dylib", ".dll")


def main(work: Path) -> None:
    venv.create(work / "venv", with_pip=True)
    programs = work / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [programs / "python", "-m", "pip", "--quiet"]

    # From a copy, since a build leaves files behind that would get into the next wheel.
    shutil.copytree(ROOT / "pykustomize", work / "source" / "pykustomize")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, work / "source")
    subprocess.run([*pip, "wheel", "--no-deps", "-w", work, work / "source"], check=True)
    [wheel] = work.glob("*-py3-none-any.whl")
    subprocess.run([*pip, "install", wheel], check=True)

    installed = list((work / "venv").rglob("site-packages/**/*"))
    if compiled := [path.name for path in installed if path.suffix in COMPILED]:
        sys.exit(f"the base install holds compiled code: {compiled}")
    if not any(path.parts[-2:] == ("pykustomize", "py.typed") for path in installed):
        sys.exit("the wheel has no py.typed")

    example = shutil.copytree(ROOT / "testdata" / "example", work / "example")
    command = [programs / "pykustomize", "build", "--enable-helm", "overlay"]
    output = subprocess.check_output(command, cwd=example, env={"PATH": ""}, text=True)
    if output != (example / "expected.yaml").read_text():
        sys.exit(f"the example gives other output:\n{output}")
    subprocess.run([*pip, "install", f"{wheel}[crypto]"], check=True)
    print(f"{wheel.name} builds the example on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
