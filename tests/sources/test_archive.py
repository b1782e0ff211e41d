import contextlib
import gzip
import random
from tarfile import DIRTYPE, FIFOTYPE, LNKTYPE, SYMTYPE

import pytest

from pykustomize import limits
from pykustomize.errors import BuildError, ChartError, LimitError
from pykustomize.sources.charts.archive import read_archive
from tests.sources.samples import chart_archive, tar_of, tgz_of

LONG_NAME = "é" * 200


@pytest.mark.parametrize(
    ("entries", "files"),
    [
        ({"web": (DIRTYPE, ""), "web/a/b.yaml": b"x"}, {"a/b.yaml": b"x"}),
        ({"web\\a\\b.yaml": b"x"}, {"a/b.yaml": b"x"}),
        ({"web/./a/../b": b"x"}, {"b": b"x"}),
        ({"web/a": b"\xef\xbb\xbfx"}, {"a": b"x"}),
        ({f"web/{LONG_NAME}": b"x"}, {LONG_NAME: b"x"}),
        ({"web/a": b"x", "web/t/b": (SYMTYPE, "../a")}, {"a": b"x", "t/b": b""}),
        ({"web/a": b"x", "web/b": (LNKTYPE, "web/a")}, {"a": b"x", "b": b""}),
        ({"web/pipe": (FIFOTYPE, "")}, {"pipe": b""}),
    ],
)
def test_reads_as_helm_does(entries, files):
    assert read_archive(tgz_of(entries), "web.tgz") == files


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"/web/a": b""}, "absolute path"),
        ({"web//a": b""}, "absolute path"),
        ({"web/c:/a": b""}, "absolute path"),
        ({"c:\\web\\a": b""}, "absolute path"),
        ({"../a": b""}, "leads out"),
        ({"web/../../a": b""}, "leads out"),
        ({"web/a/..\\..\\b": b""}, "leads out"),
        ({"web/a": (SYMTYPE, "/outside")}, "leads out"),
        ({"web/t/a": (SYMTYPE, "../../outside")}, "leads out"),
        ({"web/a": (LNKTYPE, "../outside")}, "leads out"),
        ({"web/a": (LNKTYPE, "web/../outside")}, "leads out"),
        ({"Chart.yaml": b""}, "not inside a chart folder"),
        ({"web": (DIRTYPE, "")}, "no files"),
    ],
)
def test_refuses(entries, message):
    with pytest.raises(ChartError, match=f"^web.tgz: .*{message}"):
        read_archive(tgz_of(entries), "web.tgz")


def test_refuses_what_is_not_gzipped():
    with pytest.raises(ChartError, match="not gzipped"):
        read_archive(b"<html>", "web.tgz")


def test_refuses_an_archive_cut_anywhere():
    archive = chart_archive()
    for length in range(2, len(archive)):
        with pytest.raises(ChartError, match="cut off or corrupt"):
            read_archive(archive[:length], "web.tgz")


@pytest.mark.parametrize("damage", [lambda tar: tar[:1100], lambda tar: tar.replace(b"/b", b"/c")])
def test_a_damaged_header_does_not_hide_the_files_after_it(damage):
    tar = tar_of({"web/a": b"x", "web/b": b"y"})
    with pytest.raises(ChartError, match="cut off or corrupt"):
        read_archive(gzip.compress(damage(tar)), "web.tgz")


def test_file_size_limit():
    largest = bytes(limits.ARCHIVE_FILE_BYTES)
    assert read_archive(tgz_of({"web/a": largest}), "web.tgz") == {"a": largest}
    with pytest.raises(LimitError, match="'a' is past the limit of 5 MiB"):
        read_archive(tgz_of({"web/a": largest + b"x"}), "web.tgz")


def test_total_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", limits.MIB)
    with pytest.raises(LimitError, match="archive size limit of 1 MiB"):
        read_archive(tgz_of({f"web/{n}": bytes(400_000) for n in range(3)}), "web.tgz")


def test_a_bomb_is_not_unpacked_to_its_end():
    with pytest.raises(LimitError, match="archive size limit of 100 MiB"):
        read_archive(gzip.compress(bytes(limits.MIB)) * 5000, "web.tgz")


def test_padding_is_reported_for_a_budget():
    tar, sizes = tar_of({"web/a": b"x"}) + bytes(50_000), []
    read_archive(gzip.compress(tar), "web.tgz", sizes.append)
    assert sizes == [len(tar)]


def test_entry_limit(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 10)
    with pytest.raises(LimitError, match="10 entries"):
        read_archive(tgz_of({f"web/{n}": (DIRTYPE, "") for n in range(11)}), "web.tgz")


def test_mutated_headers_give_safe_paths_or_a_build_error():
    rng = random.Random(1)
    original = tar_of({f"web/{LONG_NAME}": b"x", "web/a": (SYMTYPE, "b"), "web/b": b"y"})[:3584]
    for _ in range(1000):
        tar = bytearray(original)
        start = rng.randrange(0, len(tar), 512)
        for _ in range(3):
            place = rng.choice([rng.randrange(8), rng.randrange(124, 136), 156])
            tar[start + place] = rng.choice(b"/.\\\0\xff\x80-0127xgLKS")
        tar[start + 148 : start + 156] = b" " * 8
        tar[start + 148 : start + 155] = b"%06o\0" % sum(tar[start : start + 512])
        with contextlib.suppress(BuildError):
            for path in read_archive(gzip.compress(tar, 1), "web.tgz"):
                assert not {"", ".", ".."} & set(path.split("/"))
