"""Seeded properties. Set FUZZ_ROUNDS to run more rounds than the usual few."""

import os
from contextlib import suppress
from random import Random

import pytest

from pykustomize import yaml
from pykustomize.errors import BuildError
from pykustomize.yaml import reader
from pykustomize.yaml.block_reader import BlockReader
from pykustomize.yaml.builder import Builder, Unsupported
from pykustomize.yaml.full_reader import read_fully
from pykustomize.yaml.lines import Shapes
from pykustomize.yaml.reader import normalize
from tests.yaml import samples

DIALECTS = [yaml.RESOURCE, yaml.VALUES, yaml.CONFIG]
SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "3")))


def read_fast(text, builder):
    return BlockReader(text, builder, Shapes(builder)).read()


def described(node):
    """Tell apart what == does not: key order, 1 and True, a string and a quoted one."""
    if type(node) is dict:
        return [(key, described(value)) for key, value in node.items()]
    if type(node) is list:
        return tuple(map(described, node))
    return f"{type(node).__name__} {node!r}"


def outcome(read, text, dialect):
    builder = Builder(dialect, len(text))
    try:
        value, _ = read(text, builder)
    except BuildError:
        return "refused"
    repeats = sorted((repeat.key, repeat.line) for repeat in builder.repeats)
    return None if yaml.is_null(value) else described(value), repeats


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("sample", "least_read"), [(samples.document, 130), (samples.damaged, 60), (samples.soup, 30)]
)
def test_the_fast_reader_agrees_with_ruamel(seed, sample, least_read):
    random = Random(seed)
    read = 0
    for _ in range(250):
        text, dialect = sample(random), random.choice(DIALECTS)
        with suppress(Unsupported, BuildError):
            text = normalize(text, None).replace("\u2028", "")
            fast = outcome(read_fast, text, dialect)
            assert fast == outcome(read_fully, text, dialect), text
            read += fast != "refused"
    assert read >= least_read


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("sample", [samples.document, samples.damaged, samples.soup])
def test_the_short_cut_for_large_documents_refuses_nothing_valid(seed, sample, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(reader, "_LARGE_DOCUMENT", 0)
    for _ in range(100):
        text = sample(random)
        with suppress(BuildError):
            text = normalize(text, None).replace("\ufeff", "")
            try:
                yaml.read(text, yaml.RESOURCE, on_repeated_key=yaml.last_wins)
            except BuildError:
                assert outcome(read_fully, text, yaml.RESOURCE) == "refused", text


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_written_reads_back(seed):
    random = Random(seed)
    for _ in range(150):
        tree = samples.tree(random)
        text = yaml.write(tree)
        assert yaml.read(text, yaml.VALUES) == tree, text
        assert yaml.to_plain(yaml.read(text, yaml.RESOURCE)) == tree, text
        assert yaml.read_json(yaml.write_json(tree)) == tree


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edit_changes_nothing_else(seed):
    random = Random(seed)
    for _ in range(60):
        # Like Go's, our printer adds blank lines to folded and to kept text.
        text = samples.document(random).replace(">", "|").replace("|+", "|").replace("+1", "1")
        try:
            tree = yaml.to_plain(yaml.read(text, yaml.RESOURCE))
        except BuildError:
            continue
        if type(tree) is dict:
            edited = yaml.read(yaml.set_in_text(text, {("new",): "x"}) + "\n", yaml.RESOURCE)
            assert yaml.to_plain(edited) == tree | {"new": "x"}, text


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("sample", [samples.damaged, samples.soup])
def test_any_text_gives_a_result_or_an_error_with_a_place(seed, sample):
    random = Random(seed)
    for _ in range(120):
        text = sample(random)
        try:
            documents = yaml.read_documents(text, random.choice(DIALECTS), "f")
        except BuildError as error:
            assert error.file == "f" and 1 <= error.line <= len(text.splitlines()) + 1, text
            documents = []
        for document in documents:
            with suppress(BuildError):
                assert yaml.write(document.value)
        with suppress(BuildError):
            yaml.read_json(text)
        with suppress(BuildError):
            assert "new" in yaml.set_in_text(text, {("a", 0): "new"})
        assert yaml.locate(text, ["a", 0]) != 0
