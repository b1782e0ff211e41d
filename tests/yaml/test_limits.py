"""Depth, aliases and size, for every reader and writer."""

import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from pykustomize import limits, yaml
from pykustomize.errors import LimitError

DEPTH = limits.YAML_DEPTH
WRITERS = [yaml.write, yaml.write_pretty, yaml.write_json]
NESTINGS = {
    "brackets": lambda depth: "[" * depth + "]" * depth,
    "dashes": lambda depth: "- " * depth + "a",
    "indents": lambda depth: "".join(" " * level + "a:\n" for level in range(depth)),
    "anchors": lambda depth: "".join(" " * level + "a: &x\n" for level in range(depth)),
    "full parser": lambda depth: "? a\n: " + "- " * (depth - 1) + "a",
    "alias": lambda depth: "- &x " + "[" * (depth - 2) + "]" * (depth - 2) + "\n- - *x",
}


def peak_memory(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_the_deepest_text_is_read_and_written_in_any_thread(nest):
    def there_and_back():
        tree = yaml.read(nest(DEPTH), yaml.VALUES)
        return [yaml.read(write(tree), yaml.VALUES) == tree for write in WRITERS]

    with ThreadPoolExecutor() as pool:
        assert pool.submit(there_and_back).result() == [True, True, True]


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
@pytest.mark.parametrize("depth", [DEPTH + 1, 1500])
def test_deeper_text_is_refused(nest, depth):
    with pytest.raises(LimitError, match=rf"f:\d+: .* {DEPTH} levels"):
        yaml.read(nest(depth), yaml.RESOURCE, "f")


def test_a_caller_with_little_stack_left_gets_a_limit_error():
    def read_from(frames):
        if frames:
            return read_from(frames - 1)
        return yaml.read(NESTINGS["anchors"](DEPTH), yaml.VALUES)

    with pytest.raises(LimitError):
        read_from(sys.getrecursionlimit() - DEPTH)


def test_only_common_syntax_is_read_at_any_size():
    text = "a: " + "x" * limits.YAML_RARE_SYNTAX_CHARACTERS + "\n"
    assert list(yaml.read(text + "b: c\n", yaml.VALUES)) == ["a", "b"]
    with pytest.raises(LimitError, match=r"f:2: .* limit is 4 MiB"):
        yaml.read(text + "? b\n", yaml.VALUES, "f")


@pytest.mark.parametrize("rest", ["- a\n" * 300, "  " + "a " * 2000, "\n" * 3000, " [" * 150])
def test_nodes_words_and_lines_count_towards_the_limit_on_rare_syntax(rest, monkeypatch):
    monkeypatch.setattr(limits, "YAML_RARE_SYNTAX_CHARACTERS", 10_000)
    assert yaml.read("a: b\n? c\n: " + "d" * 9000, yaml.VALUES)["a"] == "b"
    with pytest.raises(LimitError, match=r"f:2: .* rare syntax"):
        yaml.read("a: b\n? c\n:\n" + rest + "]" * rest.count("["), yaml.VALUES, "f")


def test_json_depth_counts_no_brackets_in_strings():
    text = "[" * DEPTH + '"\\"[[[["' + "]" * DEPTH
    assert yaml.write_json(yaml.read_json(text)) == text
    for deeper in (f"[{text}]", '["]]]",' * 100_000):
        with pytest.raises(LimitError, match=f"f: .* {DEPTH} levels"):
            yaml.read_json(deeper, "f")


@pytest.mark.parametrize("start", ["", "? slow\n"])
@pytest.mark.parametrize(("seed", "levels"), [("a", 40), ("a" * 100_000, 3)], ids=["many", "long"])
def test_aliases_expand_only_so_far(monkeypatch, start, seed, levels):
    monkeypatch.setattr(limits, "YAML_ALIAS_NODES", 10_000)
    doublings = "".join(f"k{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(levels))
    with pytest.raises(LimitError, match=r"f:\d+: aliases expand to more than 10,000 nodes"):
        yaml.read(f"{start}k0: &a0 {seed}\n{doublings}", yaml.VALUES, "f")


@pytest.mark.parametrize("text", ["a: &x [*x]", "a: &x\n  <<: *x", "? a\n: &x [*x]"])
def test_an_alias_inside_its_anchor(text):
    with pytest.raises(LimitError, match="contain itself"):
        yaml.read(text, yaml.RESOURCE)


@pytest.mark.parametrize("write", WRITERS)
def test_a_tree_that_contains_itself(write):
    tree = {}
    tree["a"] = [tree]
    with pytest.raises(LimitError, match="contains itself"):
        write(tree)


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(("leaf", "cause"), [("a", "nodes"), ("a" * 100_000, "MiB")], ids=[1, 2])
def test_a_tree_that_shares_its_nodes(monkeypatch, write, leaf, cause):
    monkeypatch.setattr(limits, "WRITTEN_NODES", 1000)
    monkeypatch.setattr(limits, "WRITTEN_CHARACTERS", limits.MIB)
    tree = leaf
    for _ in range(40 if cause == "nodes" else 5):
        tree = [tree, tree]
    with pytest.raises(LimitError, match=cause):
        write(tree)


@pytest.mark.parametrize("write", [yaml.write, yaml.write_pretty])
def test_indenting_is_refused_before_it_fills_the_memory(monkeypatch, write):
    monkeypatch.setattr(limits, "WRITTEN_CHARACTERS", limits.MIB)
    tree = yaml.read("- " * 190 + '"' + "a\\n" * 20_000 + '"', yaml.VALUES)

    def refuse():
        with pytest.raises(LimitError):
            write(tree)

    assert peak_memory(refuse) < limits.MIB


def test_a_long_line_is_not_kept_once_for_each_dash():
    text = "- " * 190 + "a" * 100_000
    assert peak_memory(lambda: yaml.read(text, yaml.VALUES)) < 20 * len(text)
