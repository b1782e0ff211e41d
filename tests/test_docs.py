"""The examples in the docs run, and the docs agree with the product."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support import COMMAND, ROOT, TESTDATA, environment

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
# The tree that a page's commands start in, where that is not the example.
STARTS_IN = {"editing.md": None, "overrides.md": "golden/stages"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for bash")
@pytest.mark.parametrize("page", pages_with("console"))
def test_the_commands_print_what_is_shown(page, tmp_path, monkeypatch):
    # `edit fix` looks for overlays from two folders up, where other tests' trees must not be.
    folder = tmp_path / "a" / "b"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    if tree := STARTS_IN.get(page.name, "example"):
        shutil.copytree(TESTDATA / tree, folder, dirs_exist_ok=True)
    prelude = f'pykustomize() {{ {shlex.join(COMMAND)} "$@"; }}; exec 2>&1\n'
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, shown = re.fullmatch(r"([^\n]*\n(?:> [^\n]*\n)*)(.*)", example, re.S).groups()
        script = prelude + command.replace("\n> ", "\n")
        process = subprocess.run(["bash", "-c", script], capture_output=True, env=environment())
        assert (process.stdout.decode(), process.returncode) == (shown, 0), command


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_the_python_examples_give_what_is_shown(page, empty_folder):
    shutil.copytree(TESTDATA / "example", empty_folder, dirs_exist_ok=True)
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_ci_runs_the_readmes_test_command():
    [command] = [block for block in blocks(ROOT / "README.md", "sh") if "pytest" in block]
    assert command.strip() in (ROOT / ".ci" / "run").read_text()
