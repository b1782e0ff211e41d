import random

import pytest

from pykustomize.errors import ChartError, LimitError
from pykustomize.go.re2 import compile_regex
from pykustomize.go.re2.machine import Machine
from pykustomize.go.re2.syntax import RegexParser
from tests.go.template.support import render


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('regexMatch `^[a-z]+$` "abc"', "true"),
        (r'regexMatch `^[a-z]+$` "abc\n"', "false"),
        (r'regexMatch `(?m)^b$` "a\nb\nc"', "true"),
        ('regexMatch `(` "("', "false"),
        (r'regexMatch `\d|\w|\s` "٣é\v"', "false"),
        (r'regexMatch `(?i)k` "\u212a"', "true"),
        ('regexMatch `(?i)i` "ı"', "false"),
        (r'regexMatch `\B` ""', "true"),
        (r'regexMatch `^.$` "\xff"', "true"),
        ('regexFind `[[:alpha:]]+[[:^alpha:]]` "12ab3"', "ab3"),
        (r'regexFind `\p{Greek}+\PL` "aβγ1"', "βγ1"),
        (r'regexFind `[\pN\pL]+` "-é٣-"', "é٣"),
        ('regexFind `(?U)a+` "aaa"', "a"),
        ('regexFind `(?U)a+?` "aaa"', "aaa"),
        (r'regexFind `(?s:a.)b.` "a\nb\na\nbc"', "a\nbc"),
        ('regexFind `a(?i)b|c` "C"', "C"),
        (r'regexFind `\Qa.*\E+` "a.**"', "a.**"),
        ('regexFind `a{,2}` "aa{,2}"', "a{,2}"),
        (r'regexFind `a{2,}\z` "aaa"', "aaa"),
        ('regexFind `[]a-]+` "x]-a"', "]-a"),
        ('regexFind `[a&&b~~]+` "a&~"', "a&~"),
        (r'regexFind `\x41\x{42}\103\.` "ABC."', "ABC."),
        ('regexFind `x` "a"', ""),
        ('regexFindAll `a*` "baaac" -1', "[ aaa ]"),
        (r'regexFindAll `\d` "1 2 3" 2', "[1 2]"),
        ('regexFindAll `x` "a" -1 | toJson', "null"),
        ('regexSplit `,` "a,b,,c," -1 | toJson', '["a","b","","c",""]'),
        ('regexSplit `,` "a,b,c" 2 | toJson', '["a","b,c"]'),
        ('regexSplit `,` "a,b" 0 | toJson', "null"),
        ('regexSplit `` "abc" -1 | toJson', '["a","b","c"]'),
        ('regexSplit `,` "" -1 | toJson', '[""]'),
        ('regexSplit `a*` "baac" -1 | toJson', '["b","c"]'),
        ('regexReplaceAll `a*` "baac" "-"', "-b-c-"),
        ('regexReplaceAll `(a)(b)?` "a ab" "[$2|${1}x|$1x|$$|$9|$]"', "[|ax||$||$] [b|ax||$||$]"),
        ('regexReplaceAll `(?P<x>a)|(?<x>b)` "ab" "<$x>"', "<a><b>"),
        (r'regexReplaceAll `(a)` "a" `\1\n`', "\\1\\n"),
        ('regexReplaceAllLiteral `(a)` "a" "$1"', "$1"),
        ('regexReplaceAll `(a*)+` "aab" "<$1>"', "<aa>b<>"),
        ('regexReplaceAll `(a|b*)*` "abbc" "<$1>"', "<bb>c<>"),
        ('regexReplaceAll `(|a)*` "aa" "<$0>"', "<>a<>a<>"),
        ('regexReplaceAll `(?:(a)|(b))+?c` "abc" "$1,$2"', "a,b"),
        ('regexReplaceAll `(a|ab){2,3}(x){0}` "aabaab" "<$0,$1,$2>"', "<aa,a,>b<aa,a,>b"),
        (
            r'regexReplaceAll `^(\d+)(\.\d+)*(-(\w+(\.\w+)*))?$` "1.2.3-rc.1" "$1 $2 $4"',
            "1 .3 rc.1",
        ),
        (r"regexQuoteMeta `a.b-c[d]\é #`", "a\\.b-c\\[d\\]\\\\é #"),
    ],
)
def test_regular_expressions_act_as_in_helm(action, expected):
    assert render("{{ " + action + " }}") == expected


INVALID = r"""( ) [a [] [z-a] * a** a*+ a|* a{2,1} a{1001} (a{500}){3,} (?=a) (?<!a) (?>a) (?x)
    (?P<>a) (?P=a) (?#a) \1 \8 \Z \e \x4 \x{110000} \u0041 \p{Nothing} [[:nothing:]] [\b] \ """


@pytest.mark.parametrize("pattern", INVALID.split())
def test_what_go_refuses_is_refused(pattern):
    with pytest.raises(ValueError, match="invalid regular expression near character"):
        compile_regex(pattern)


@pytest.mark.parametrize("call", ['mustRegexMatch . ""', 'regexFind . ""', 'regexSplit . "" 1'])
def test_an_error_does_not_print_the_pattern(call):
    with pytest.raises(ChartError, match=r"missing closing \)") as caught:
        render("{{ " + call + " }}", "(hunter2")
    assert "hunter2" not in str(caught.value)


def test_one_pattern_does_not_change_the_classes_of_another():
    assert compile_regex(r"[\p{Nd}z]").search("z")
    assert not compile_regex(r"\p{Nd}").search("z")


@pytest.mark.parametrize(
    "pattern", ["(a+)+$", "(a|a)*$", "^([a-z]+-?)*$", "(a?){40}$", "a?" * 40 + "$", "a*" * 20 + "$"]
)
def test_patterns_that_make_other_engines_take_for_ever(pattern):
    assert compile_regex("^" + pattern).search("a" * 200 + "!") is None
    assert compile_regex("^" + pattern).search("a" * 40).span() == (0, 40)


def test_a_long_search_draws_on_the_budget(monkeypatch):
    monkeypatch.setattr("pykustomize.limits.TEMPLATE_STEPS", 10_000)
    assert render('{{ regexMatch "(a+)+b" . }}', "a" * 100) == "false"
    with pytest.raises(LimitError, match="steps"):
        render('{{ regexMatch "(a+)+b" . }}', "a" * 10_000)


@pytest.mark.parametrize(
    ("pattern", "limit"),
    [
        pytest.param("(" * 5000, "depth", id="groups"),
        pytest.param("a" + "*(?i)" * 5000, "depth", id="operators"),
        pytest.param("a" * 100_001, "size", id="length"),
        pytest.param(r"[\x{100}-\x{ffff}]" * 200, "size", id="classes"),
        pytest.param("(a|b){1000}" * 30, "size", id="counts"),
    ],
)
def test_limits(pattern, limit):
    with pytest.raises(LimitError, match=f"regex {limit} limit"):
        compile_regex(pattern)


def test_any_text_is_refused_or_searched_alike_by_both_engines():
    pieces = [*"aab()[]{}^$|*+?.\\-,1é", "(?i)", "(?:", "(?P<n>", "{1,2}", r"\b", r"\w", "(a|b)"]
    chance = random.Random(1)
    outcomes = set()
    for _ in range(5000):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        text = "".join(chance.choices("aabA -é\n", k=6))
        try:
            found = compile_regex(pattern).search(text)
        except ValueError:
            outcomes.add("refused")
            continue
        parser = RegexParser(pattern)
        other = Machine(parser.parse()).search(text)
        outcomes.add(bool(found))
        for group in range(len(parser.group_names)):
            assert (found and found.span(group)) == (other and other.span(group)), (pattern, text)
    assert outcomes == {True, False, "refused"}
