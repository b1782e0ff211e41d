import errno
import os
import subprocess

import pytest

from pykustomize.commands.edit.file import open_kustomization
from pykustomize.errors import BuildError, InputError
from tests import support
from tests.commands.edit.support import run_edit

COMMAND = ["set", "namespace", "prod"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("last_newline", [True, False])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_a_file_is_saved_as_it_was_found(file, newline, last_newline, mark, encoding):
    def saved(*lines):
        return (mark + newline.join(lines) + newline * last_newline).encode(encoding)

    file.write_bytes(saved("# café", "resources:", "- a.yaml"))
    run_edit(COMMAND)
    assert file.read_bytes() == saved("# café", "resources:", "- a.yaml", "namespace: prod")


def test_a_full_disk_leaves_the_old_file_and_no_other(file, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file.write_text("namespace: test\n")
    names = set(os.listdir())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(BuildError, match=r"kustomization.yaml: .*No space left"):
        run_edit(COMMAND)
    assert (file.read_text(), set(os.listdir())) == ("namespace: test\n", names)


def test_a_file_that_would_not_change_is_not_written(file):
    file.write_text("namespace: prod\n")
    os.utime(file, (0, 0))
    run_edit(COMMAND)
    assert file.stat().st_mtime == 0


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("kind: Kustomization\nnamspace: a\n", 2, 'unknown field "namspace"'),
        ("images:\n- name: a\n  newTag: 1.10\n", 3, "put it in quotes"),
        ("- a\n", 1, "must be a mapping"),
        ("kind: Kustomization\nresources: a: b\n", 2, "invalid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(file, text, line, cause):
    file.write_text(text)
    with pytest.raises(InputError, match=cause) as caught:
        run_edit(COMMAND)
    assert (caught.value.file, caught.value.line) == (file.name, line)
    assert file.read_text() == text


def test_there_must_be_exactly_one_kustomization(file):
    with pytest.raises(InputError, match="pykustomize create"):
        run_edit(COMMAND)
    other = file.with_suffix(".yml")
    other.touch()
    run_edit(COMMAND)
    assert other.read_text() == "namespace: prod\n"
    file.touch()
    with pytest.raises(InputError, match="more than one"):
        run_edit(COMMAND)


def test_edits_at_once_lose_nothing(file):
    file.write_text("resources: []\n")
    images = [f"image{number}:1" for number in range(4)]
    command = [*support.COMMAND, "edit", "set", "image"]
    edits = [subprocess.Popen([*command, each], env=support.environment()) for each in images]
    assert [each.wait() for each in edits] == [0] * len(images)
    assert file.read_text().count("name: image") == len(images)


def test_a_change_by_an_editor_is_not_written_over(file):
    file.write_text("namespace: a\n")
    with open_kustomization() as opened:
        opened.fields.set("namespace", "b")
        file.write_text("namespace: theirs\n")
        with pytest.raises(InputError, match="changed meanwhile"):
            opened.save()
    assert file.read_text() == "namespace: theirs\n"
