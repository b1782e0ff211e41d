import errno
import os

import pytest

from pykustomize.cli.edit import run
from pykustomize.errors import BuildError, InputError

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
    run(COMMAND)
    assert file.read_bytes() == saved("# café", "resources:", "- a.yaml", "namespace: prod")


def test_a_full_disk_leaves_the_old_file_and_no_other(file, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file.write_text("namespace: test\n")
    names = set(os.listdir())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(BuildError, match=r"kustomization.yaml: .*No space left"):
        run(COMMAND)
    assert (file.read_text(), set(os.listdir())) == ("namespace: test\n", names)


def test_a_file_that_would_not_change_is_not_written(file):
    file.write_text("namespace: prod\n")
    os.utime(file, (0, 0))
    run(COMMAND)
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
        run(COMMAND)
    assert (caught.value.file, caught.value.line) == (file.name, line)
    assert file.read_text() == text


def test_there_must_be_exactly_one_kustomization(file):
    with pytest.raises(InputError, match="pykustomize create"):
        run(COMMAND)
    other = file.with_suffix(".yml")
    other.touch()
    run(COMMAND)
    assert other.read_text() == "namespace: prod\n"
    file.touch()
    with pytest.raises(InputError, match="more than one"):
        run(COMMAND)
