"""Seeded properties of the parser and of the functions."""

import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pykustomize import limits
from pykustomize.errors import BuildError, ChartError
from pykustomize.go.template import to_bytes
from pykustomize.go.template.functions import MODULE_OF, load_function
from tests.go.template.support import render, sample_values

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

WORDS = """{{ }} {{- -}} if else end range with define template block break continue
    . .map .a $ $x := = , | ( ) " "a" ` ' 'a' 1 0x 1e nil print and /* */ \\ é ² }"""
TOKENS = [*WORDS.split(), " ", " ", " ", "\n", "\udcff"]
STRINGS = ['""', '"a,b"', '"é \\xff"', '"%[1]*.2v%"', '"12"', '"{\\"a\\":[1]}"', ".text"]
INTEGERS = ["0", "1", "-1", "400", "9223372036854775807", "-9223372036854775808"]
MAPS = [".map", "dict", "(.missing)", "$itself"]
ANYTHING = [
    *STRINGS,
    *INTEGERS,
    *MAPS,
    *("nil", "true", "1e308", "1i", ".three", ".mixed", ".names", ".bytes", "list"),
    *('(float64 "nan")', "(int64 2)", "(until 2)", '(split "," "a")', '(semver "1")', "now"),
]
ARGUMENTS = {"string": STRINGS, "int": INTEGERS, "map": MAPS, "bool": ["true"]}

plain_text = st.text("ab \n\t}-é\"`'")


def encode(codes):
    return "".join(map(chr, codes)).encode(errors="surrogatepass")


@st.composite
def programs(draw, depth=3):
    """A source, and what it must print."""
    source = expected = draw(plain_text)
    for _ in range(draw(st.integers(0, 2)) if depth else 0):
        body, printed = draw(programs(depth - 1))
        other, otherwise = draw(programs(0))
        keyword, count = draw(st.sampled_from(["if", "with", "range"])), draw(st.integers(0, 2))
        source += f"{{{{{keyword} {count}}}}}{body}{{{{ else }}}}{other}{{{{\nend }}}}"
        expected += printed * (count if keyword == "range" else 1) if count else otherwise
    return source, expected


@seeded
@given(programs())
def test_nested_blocks_print_the_branches_taken(program):
    source, expected = program
    assert render(source) == expected


@seeded
@given(plain_text, plain_text)
def test_a_dash_trims_the_space_on_its_side(before, after):
    assert render(f"{before}{{{{- 1 }}}}{after}") == f"{before.rstrip()}1{after}"
    assert render(f"{before}{{{{/**/ -}}}}{after}") == before + after.lstrip()


@seeded
@given(st.binary() | st.lists(st.integers(0, 0x10FFFF)).map(encode))
def test_a_quoted_string_is_a_literal_for_itself(data):
    literal = render("{{ quote . }}", data)
    assert to_bytes(render(f"{{{{ {literal} }}}}")) == data


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["%v", "%.17e", "%x"]))
def test_a_printed_number_is_a_literal_for_itself(number, layout):
    literal = render(f'{{{{ printf "{layout}" . }}}}', number)
    assert render(f"{{{{ eq . (float64 {literal}) }}}}", number) == "true"


def test_any_source_gives_text_or_an_error_with_its_line():
    chance = random.Random(1)
    outcomes = set()
    for _ in range(5000):
        words = "".join(chance.choices(TOKENS, k=chance.randint(1, 6)))
        source = "{{" + words + chance.choice(["}}", "}}{{end}}"])
        try:
            outcomes.add(type(render(source, sample_values())))
        except ChartError as error:
            assert 1 <= error.line <= source.count("\n") + 1, source
            outcomes.add(ChartError)
    assert outcomes == {str, ChartError}


@pytest.mark.parametrize("module", sorted(set(MODULE_OF.values()) - {"crypto"}))
def test_any_arguments_give_text_or_a_build_error(module, monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 50_000)
    chance = random.Random(module)
    results = []
    for name in [name for name in MODULE_OF if MODULE_OF[name] == module] * 15:
        function = load_function(name)
        count = len(function.parameters) + (chance.randint(0, 3) if function.variadic else 0)
        kinds = function.parameters_for(count)
        arguments = " ".join(chance.choice(ARGUMENTS.get(kind, ANYTHING)) for kind in kinds)
        source = '{{ $itself := dict }}{{ $_ := set $itself "a" $itself }}'
        source += f"{{{{ {name} {arguments} }}}}"
        with contextlib.suppress(BuildError):
            results.append(to_bytes(render(source, sample_values() | {"bytes": b"a\xff"})))
    assert any(results)
