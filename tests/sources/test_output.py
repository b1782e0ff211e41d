import errno
import os
import stat

import pytest

from pykustomize.errors import BuildError
from pykustomize.sources.files.output import write_atomically, write_below
from tests.platforms import not_on_windows


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.yaml"
    path.write_bytes(b"old")
    return path


def test_a_new_file_gets_the_usual_mode(old, tmp_path):
    new = tmp_path / "né.yaml"
    write_atomically(str(new), b"new")
    assert (new.read_bytes(), new.stat().st_mode) == (b"new", old.stat().st_mode)


@not_on_windows("Windows has no file modes")
@pytest.mark.parametrize("mode", [0o600, 0o666, 0o750])
def test_keeps_the_mode(old, mode):
    old.chmod(mode)
    write_atomically(str(old), b"new")
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", mode)


def test_writes_through_a_link(old, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(old.name)
    write_atomically(str(link), b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


@pytest.mark.parametrize("target", ["out.yaml", "missing", "."])
def test_replaces_a_link_that_must_not_be_followed(old, tmp_path, target):
    link = tmp_path / "link"
    link.symlink_to(target)
    write_atomically(str(link), b"new", follow_link=False)
    assert (link.read_bytes(), link.lstat().st_mode) == (b"new", old.stat().st_mode)
    assert (old.read_bytes(), sorted(tmp_path.iterdir())) == (b"old", [link, old])


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), BuildError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(old, monkeypatch, fault, raised):
    def fail(descriptor):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(str(old), b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_write_that_the_system_cuts_short_leaves_the_old_file(old):
    resource = pytest.importorskip("resource", reason="Windows sets no limit on a file's size")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        with pytest.raises(BuildError, match="cannot write it"):
            write_atomically(str(old), bytes(200_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("name", ["missing/out.yaml", "."])
def test_names_a_path_that_cannot_be_written(tmp_path, name):
    with pytest.raises(BuildError, match="cannot write it"):
        write_atomically(str(tmp_path / name), b"new")


@not_on_windows("Windows has no pipes among files")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(str(pipe), b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root gives files away")
@pytest.mark.parametrize("follow_link", [True, False])
def test_keeps_the_owner(old, follow_link):
    os.chown(old, 1234, 5678)
    write_atomically(str(old), b"new", follow_link)
    assert (old.read_bytes(), old.stat().st_uid, old.stat().st_gid) == (b"new", 1234, 5678)


@pytest.mark.parametrize("path", ["link/a", "link/deep/a", "dangling/a", "../elsewhere/a", "/a"])
def test_a_file_that_would_land_elsewhere_is_refused(tmp_path, path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    out.mkdir()
    elsewhere.mkdir()
    os.symlink(elsewhere, out / "link", target_is_directory=True)
    os.symlink(elsewhere / "new", out / "dangling", target_is_directory=True)
    with pytest.raises(BuildError, match="cannot write it"):
        write_below(str(out), path, b"")
    assert (sorted(os.listdir(out)), os.listdir(elsewhere)) == (["dangling", "link"], [])


def test_the_named_folder_may_be_a_link_and_a_linked_file_is_replaced(old, tmp_path):
    (tmp_path / "out").mkdir()
    os.symlink(tmp_path / "out", tmp_path / "link", target_is_directory=True)
    os.symlink(old, tmp_path / "out" / "a")
    write_below(str(tmp_path / "link"), "a", b"new")
    assert ((tmp_path / "out" / "a").read_bytes(), old.read_bytes()) == (b"new", b"old")
