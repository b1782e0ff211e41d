"""Sprig's strings, words and encodings. Results and refusals are those of Helm 4.2.0."""

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import evaluate, render, sample_values


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('list (trunc 2 "abc") (trunc -2 "abc") (trunc 9 "abc") (trunc 2 "éa")', "[ab bc abc é]"),
        ('print (trunc 1 "é") (trunc -1 "é")', "é"),
        ('list (substr 1 2 "abc") (substr -1 2 "abc") (substr 1 9 "abc")', "[b ab bc]"),
        ('trim " \\u00a0\\x1fa\\n"', "\x1fa"),
        ('list (trimAll "-a" "-ab-") (trimPrefix "a" "aab") (trimSuffix "b" "abb")', "[b ab ab]"),
        ('list (upper "straße é") (lower "İÉ") (upper "\\xff")', "[STRAßE É ié �]"),
        (
            'list (repeat 2 "ab") (contains "b" "abc") (hasPrefix "a" "b") (hasSuffix "" "b")',
            "[abab true false true]",
        ),
        (
            'quote "a\\"\\n\\x01é\\u00a0\\xff" nil 1 .million .names',
            '"a\\"\\n\\x01é\\u00a0\\xff" "1" "1e+06" "[b a b]"',
        ),
        ('list (quote .missing) (squote .missing) (squote "it\'s" 1)', "[  'it's' '1']"),
        ('cat "a" nil 1 .names', "a 1 [b a b]"),
        ('indent 2 "a\\n\\nb\\n"', "  a\n  \n  b\n  "),
        ('nindent 1 ""', "\n "),
        ('list (replace "a" "bb" "aXa") (replace "" "-" "aé")', "[bbXbb -a-é-]"),
        ('list (plural "one" "many" 1) (plural "one" "many" 0) hello', "[one many Hello!]"),
        ("list (toString nil) (toString .million) (toStrings .mixed | len)", "[<nil> 1e+06 4]"),
        ('list (join "," .mixed) (join "," "a") (join "," nil)', "[1,a,[2],map[k:v] a ]"),
        ('list (sortAlpha (list 10 9 "B" "a")) (sortAlpha 1)', "[[10 9 B a] [1]]"),
        (
            'list (splitList "," "a,,b") (splitList "" "aé") (splitList "," "" | len)',
            "[[a  b] [a é] 1]",
        ),
        (
            'list (split "." "a.b") (splitn "." 2 "a.b.c") (splitn "." 0 "a")',
            "[map[_0:a _1:b] map[_0:a _1:b.c] map[]]",
        ),
    ],
)
def test_strings(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (
            'list (title "foo-bar baz_qux é") (untitle "Foo BAR") (swapcase "Foo bar")',
            "[Foo-Bar Baz_qux É foo bAR fOO BAR]",
        ),
        ('list (nospace " a b\\n") (initials "foo  bar")', "[ab fb]"),
        (
            'list (snakecase "HTTPServer") (snakecase "http2xx") (snakecase "Bld4Floor3")',
            "[http_server http_2xx bld4_floor3]",
        ),
        (
            'list (kebabcase "fooBar_baz qux") (snakecase "Aǅ") (snakecase "\\xff" | len)',
            "[foo-bar-baz-qux aǅ 1]",
        ),
        (
            'list (camelcase "foo_bar-baz") (camelcase "_FOO__bar") (camelcase "__")',
            "[FooBarBaz _Foo_Bar ___]",
        ),
        ('list (abbrev 5 "abcdefgh") (abbrev 3 "abcdefgh")', "[ab... abcdefgh]"),
        (
            'list (abbrevboth 5 8 "abcdefghijklmno") (abbrevboth 12 8 "abcdefghijklmno")',
            "[...fg... ...klmno]",
        ),
        ('wrap 4 "aa bb  cccccc d"', "aa\nbb \ncccccc\nd"),
        ('wrapWith 4 "|" "aa bb  cccccc d"', "aa|bb |cccc|cc d"),
    ],
)
def test_words(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('list (b64enc "é") (b64dec "w6\\nk=") (b64dec "/w==" | b64enc)', "[w6k= é /w==]"),
        ('b64dec "QQ"', "illegal base64 data at input byte 0"),
        ('b64dec "QQ=A"', "illegal base64 data at input byte 2"),
        ('b64dec "QUJD-"', "illegal base64 data at input byte 4"),
        ('list (b32enc "foo") (b32dec "MZXW6===")', "[MZXW6=== foo]"),
        ('b32dec "MZXW6="', "illegal base32 data at input byte 6"),
        ('b32dec "m"', "illegal base32 data at input byte 0"),
        ("toJson .mixed", '[1,"a",null,[2],{"k":"v"}]'),
        (
            'toJson (dict "b" "<&>\\u2028\\xff" "a" .million)',
            '{"a":1000000,"b":"\\u003c\\u0026\\u003e\\u2028\\ufffd"}',
        ),
        ('toRawJson "<&>"', '"<&>"'),
        (
            'toPrettyJson (dict "a" (list 1 dict) "b" list)',
            '{\n  "a": [\n    1,\n    {}\n  ],\n  "b": []\n}',
        ),
        (
            'list (toJson 1e21) (toJson 1e-7) (toJson (concat)) (toJson (float64 "nan"))',
            "[1e+21 1e-7 null ]",
        ),
        (
            'mustFromJson "[1, {\\"a\\": null}]" | printf "%#v"',
            '[]interface {}{1, map[string]interface {}{"a":interface {}(nil)}}',
        ),
    ],
)
def test_encodings(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{{ substr 3 1 "abc" }}', "substr: slice bounds out of range"),
        ('{{ repeat -1 "a" }}', "repeat: the count is negative"),
        ('{{ mustToJson (float64 "inf") }}', "mustToJson: json: unsupported value: +Inf"),
        ('{{ mustFromJson "{" }}', "mustFromJson: invalid JSON"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(ChartError) as caught:
        render(source, sample_values())
    assert cause in caught.value.message
