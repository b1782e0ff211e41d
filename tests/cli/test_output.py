"""What `-o` removes, and what it must leave alone."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import pykustomize
from tests.support import obj, write

K, RECORD = "kustomization.yaml", Path("out/.pykustomize-output")
A, B, B_INNER = "a/manifests.yaml", "b/manifests.yaml", "b/inner/manifests.yaml"


def root(folder):
    return {f"{folder}/{K}": "resources: [r.yaml]", f"{folder}/r.yaml": obj("Pod", "p")}


def written():
    files = (path for path in Path("out").rglob("*") if path.is_file() and path != RECORD)
    return sorted(path.relative_to("out").as_posix() for path in files)


@pytest.fixture
def render(command, empty_folder):
    """Has rendered three roots once, and renders again."""

    def run(*arguments, status=0):
        result = command("build", "-r", "-o", "out", *(arguments or ["apps"]))
        assert result[0] == status, result
        return result[2]

    write(root("apps/a") | root("apps/b") | root("apps/b/inner"))
    run()
    return run


def test_the_files_and_folders_of_deleted_roots_go(render):
    write({"out/mine.yaml": "mine", "out/c/manifests.yaml": "mine"})
    Path("out", B).write_bytes(Path("out", B).read_bytes().replace(b"\n", b"\r\n"))
    shutil.rmtree("apps/b")
    assert render(os.path.abspath("apps")) == ""
    assert written() == [A, "c/manifests.yaml", "mine.yaml"]
    assert not Path("out/b").exists()


def test_the_library_does_the_same(render):
    shutil.rmtree("apps/b")
    pykustomize.Builder(output="out").build_all("apps")
    assert written() == [A]


def test_a_file_that_was_edited_stays(render):
    shutil.rmtree("apps/b")
    write({f"out/{B}": "edited"})
    assert f"out/{B} is no longer built" in render().replace(os.sep, "/")
    assert written() == [A, B]


def test_the_files_of_other_targets_stay(render):
    write(root("more/c"))
    render("more")
    shutil.rmtree("apps/b")
    render()
    assert written() == [A, "c/manifests.yaml"]


def test_a_root_that_fails_keeps_its_file_until_it_is_deleted(render):
    shutil.rmtree("apps/b/inner")
    os.remove("apps/b/r.yaml")
    render(status=1)
    assert written() == [A, B_INNER, B]
    render("apps", "-k", status=1)
    assert written() == [A, B]
    shutil.rmtree("apps/b")
    render()
    assert written() == [A]


@pytest.mark.parametrize(
    "name", ["../manifests.yaml", "link/manifests.yaml", "my_values.yaml", "\0/manifests.yaml"]
)
def test_a_record_cannot_name_other_files(render, name):
    mine = ["manifests.yaml", "out/my_values.yaml"]
    write(dict.fromkeys(mine, "mine"))
    os.symlink("..", "out/link", target_is_directory=True)
    record = json.loads(RECORD.read_text())
    record["files"][name] = record["files"][A] | {"sha256": hashlib.sha256(b"mine").hexdigest()}
    RECORD.write_text(json.dumps(record))
    render()
    assert all(map(os.path.exists, mine))


@pytest.mark.parametrize("text", ["", "<<<<<<<", "[]", '{"format": 1, "files": {"a": 1}}'])
def test_a_damaged_record_removes_nothing_and_is_made_anew(render, text):
    RECORD.write_text(text)
    shutil.rmtree("apps/b")
    assert "is damaged" in render()
    assert (render(), written()) == ("", [A, B_INNER, B])


def test_a_later_format_is_refused(render):
    RECORD.write_text('{"format": 2}')
    write(root("apps/c"))
    assert "a later pykustomize" in render(status=1)
    assert written() == [A, B_INNER, B]


@pytest.mark.parametrize(
    "arguments",
    [["-r", "-o", "."], ["a", "b", "-o", "."], ["b", "-o", B], ["b", "--follow", "-o", "b"]],
)
def test_an_input_is_not_written_over(command, empty_folder, arguments):
    write(root("a") | {f"b/{K}": "namePrefix: p-\nresources: [manifests.yaml]", B: obj("Pod", "p")})
    status, _, errors = command("build", *arguments)
    assert status == 1 and "manifests.yaml: it is an input" in errors
    assert Path(B).read_text() == obj("Pod", "p") and not Path(A).exists()


def test_nor_is_the_input_of_a_root_that_fails(command, empty_folder):
    write(root("a") | {f"b/{K}": f"resources: [out/{A}, broken.yaml]", "b/broken.yaml": "a: ["})
    write({f"b/out/{A}": obj("Pod", "mine")})
    status, _, errors = command("build", "a", "b", "-k", "-o", "b/out")
    assert status == 1 and "manifests.yaml: it is an input" in errors
    assert Path("b/out", A).read_text() == obj("Pod", "mine")


def test_followed_objects_that_are_gone_failed_or_left_out(command, empty_folder):
    def follow(names, *arguments):
        spec = "spec: {{path: {}, sourceRef: {{kind: GitRepository, name: flux-system}}}}"
        api = "kustomize.toolkit.fluxcd.io/v1"
        text = "".join(obj("Kustomization", n, "flux-system", api, spec.format(n)) for n in names)
        write({f"cluster/{K}": "resources: [r.yaml]", "cluster/r.yaml": text})
        command("build", "--follow", "-o", "out", "cluster", *arguments)
        return "".join(name[-6] for name in written() if name != "manifests.yaml")

    write(root("a") | root("b") | root("c") | {".git/HEAD": ""})
    assert follow("abc") == "abc"
    assert follow("abc", "--only", "Kustomization/c") == "abc"
    assert follow("ab") == "ab"
    os.remove("b/r.yaml")
    assert follow("ab", "-k") == "ab"
    assert follow("a") == "a"
