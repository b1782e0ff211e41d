"""Go's template language. Results and refusals are those of Helm 4.2.0."""

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import evaluate, render, sample_values


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a {{- 1 -}} \n b", "a1b"),
        ("a {{-3}} {{3 -}} b", "a -3 3b"),
        ('a {{/* }} " */}} b {{- /* x */ -}} c', "a  bc"),
        ('{{ "}}" }} {{ `{{` }} }} { {', "}} {{ }} { {"),
        ('{{ print \n"a"\n `b\nc` }}', "ab\nc"),
    ],
)
def test_text_and_comments(source, expected):
    assert render(source, sample_values()) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ if .zero }}a{{ else if .text }}b{{ else }}c{{ end }}", "b"),
        ('{{ if list }}a{{ end }}{{ if dict }}b{{ end }}{{ if "0" }}c{{ end }}', "c"),
        ("{{ if(true) }}a{{ end }}{{ if.text }}b{{ end }}", "ab"),
        ("{{ with .map.inner }}{{ .c }}{{ $.three }}{{ end }}", "d3"),
        ("{{ with .null }}a{{ else with .text }}{{ . }}{{ end }}", "text"),
        ("{{ with .null }}a{{ else }}{{ .three }}{{ end }}", "3"),
        ("{{ range .names }}{{ . }}{{ end }}", "bab"),
        (
            "{{ range $i, $e := .mixed }}{{ $i }}={{ $e | typeOf }},{{ end }}",
            "0=float64,1=string,2=<nil>,3=[]interface {},4=map[string]interface {},",
        ),
        ('{{ range $k, $v := dict "b" 1 "a" 2 "B" 3 }}{{ $k }}{{ $v }}{{ end }}', "B3a2b1"),
        ("{{ range .missing }}a{{ else }}b{{ end }}", "b"),
        ("{{ range 3 }}{{ . }}{{ end }}{{ range add 0 1 }}{{ typeOf . }}{{ end }}", "012int64"),
        ("{{ range 5 }}{{ if eq . 2 }}{{ break }}{{ end }}{{ . }}{{ end }}", "01"),
        ("{{ range 3 }}{{ with . }}{{ continue }}{{ end }}{{ . }}{{ end }}", "0"),
        ("{{ range 2 }}{{ range list }}{{ else }}{{ break }}{{ end }}{{ . }}{{ end }}", "01"),
        ('{{ range $k, $v := .map }}{{ $_ := set $.map "z" 1 }}{{ $k }}{{ end }}', "ainnernull"),
    ],
)
def test_blocks(source, expected):
    assert render(source, sample_values()) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ end }}{{ $x }}", "2"),
        ("{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ $x = 3 }}{{ end }}{{ $x }}", "1"),
        ("{{ $x := 1 }}{{ range 2 }}{{ $x }}{{ $x := 5 }}{{ end }}", "11"),
        ("{{ $x := 1 }}{{ range $x = .names }}{{ end }}{{ $x }}", "b"),
        ("{{ with $x := .zero }}a{{ else }}{{ $x }}{{ end }}", "0"),
        ("{{ ($x := 2) }}{{ $x }}", "22"),
        ("{{ $1 := 1 }}{{ $é:=2 }}{{ $1 }}{{ $é }}", "12"),
        ("{{ $x := .missing }}{{ $x.a.b | typeOf }}", "<nil>"),
    ],
)
def test_variables(source, expected):
    assert render(source, sample_values()) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{{ define "a" }}<{{ . }}{{ $ }}>{{ end }}{{ template "a" 1 }}', "<11>"),
        ('{{ template "b" }}{{ define "b" }}{{ typeOf . }}{{ end }}', "<nil>"),
        ('{{ block "c" .map }}{{ .a }}{{ end }}{{ include "c" .map | quote }}', '1"1"'),
        ('{{ define "d" }}x{{ end }}{{ define "d" }} {{ end }}{{ template "d" }}', "x"),
        ('{{ tpl "{{ define `e` }}x{{ end }}{{ include `e` . }}" . }}', "x"),
        (
            '{{ define "f" }}x{{ end }}{{ tpl `{{ define "f" }}y{{ end }}` . }}{{ include "f" . }}',
            "x",
        ),
    ],
)
def test_named_templates(source, expected):
    assert render(source, sample_values()) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("list 1_000 0x1F 0b11 0o17 017 +1 -0 'a' '\\n'", "[1000 31 3 15 15 1 0 97 10]"),
        ("list 1e3 .5 1. 0x1p4 1e21 1i 1+2i", "[1000 0.5 1 16 1e+21 (0+1i) (1+2i)]"),
        ("list (typeOf 1) (typeOf 1.0) (typeOf 'a') (typeOf nil)", "[int float64 int <nil>]"),
        ('"\\u00e9\\x41\\101\\t\\"\\\\"', 'éAA\t"\\'),
        ('"\\xc3\\xa9" | len', "2"),
        (".text|upper|quote", '"TEXT"'),
        (".text |", "text"),
        ('(dict "a" (dict "b" 1)).a.b', "1"),
        ("(.missing).a.b | typeOf", "<nil>"),
        ("list .million .three 0.00001 -0.0", "[1e+06 3 1e-05 -0]"),
        (".mixed", "[1 a <nil> [2] map[k:v]]"),
        (".map", "map[a:1 inner:map[c:d] null:<nil>]"),
        ('and 1 0 (fail "not reached")', "0"),
        ('or 0 "" "x" (fail "not reached")', "x"),
        ("2 | and 1", "2"),
        ("(or .null .map).a", "1"),
    ],
)
def test_literals_and_pipelines(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('list (len "é") (len .map) (len .names)', "[2 3 3]"),
        ('list (index .map "inner" "c") (index .names 1) (index "abc" 1)', "[d a 98]"),
        ('index .map "missing"', "<no value>"),
        ('index (split "," "a") "missing" | quote', '""'),
        ('list (eq 1 2 1) (eq 1 (int64 1)) (eq .three 3.0) (eq "a" "b")', "[true true true false]"),
        (
            'list (eq .null "") (eq nil nil) (eq .map nil) (ne .names nil)',
            "[false true false true]",
        ),
        (
            'list (lt 1 2) (le 2 2) (gt "b" "a") (ge 1.5 2.0) (not .zero)',
            "[true true true false true]",
        ),
        ('print 1 2 "a" 3 nil true', "1 2a3 <nil> true"),
        ('println "a" 1', "a 1\n"),
        ('html "<a b=\'c\'>&\\"" nil', "&lt;a b=&#39;c&#39;&gt;&amp;&#34;&lt;no value&gt;"),
        ('js "<a>=\'\\"\\\\\\n\\u2028é"', "\\u003Ca\\u003E\\u003D\\'\\\"\\\\\\u000A\\u2028é"),
        ('urlquery "a b/é~&"', "a+b%2F%C3%A9~%26"),
    ],
)
def test_builtins(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{{ .missing.a }}", "nil pointer evaluating .a: what comes before it is not set"),
        (
            "{{ range .mixed }}{{ if not . }}{{ .a }}{{ end }}{{ end }}",
            "nil pointer evaluating .a: what comes before it is not set",
        ),
        ("{{ .text.a }}", "can't evaluate field a in type string"),
        ("{{ .map.a 1 }}", "a is not a method but has arguments"),
        ('{{ "a" "b" }}', "can't give an argument to what is not a function"),
        ("{{ nil }}", "nil is not a command"),
        ("{{ and }}", "and: needs at least one argument"),
        ("{{ range .three }}{{ end }}", "range can't iterate over a value of type float64"),
        ("{{ range $i, $e := 3 }}{{ end }}", "range over an integer can set only one variable"),
        ('{{ template "nowhere" }}', 'no template "nowhere" is defined'),
        ("{{ if false }}{{ $x := 1 }}{{ else }}{{ $x }}{{ end }}", 'undefined variable "$x"'),
        ("{{ eq .three 3 }}", "eq: incompatible types for comparison: float64 and int"),
        ("{{ eq .map .map }}", "eq: non-comparable type map[string]interface {}"),
        ("{{ eq 1 }}", "eq: missing argument for comparison"),
        ("{{ lt true false }}", "lt: invalid type for comparison: bool"),
        ("{{ len 3 }}", "len: a value of type int has no length"),
        ("{{ index .names 3 }}", "index: index out of range: 3"),
        ("{{ index .names .zero }}", "index: cannot index a list or string with type float64"),
        ("{{ index .map 1 }}", "index: the key has type int"),
        ('{{ index .null "a" }}', "index: index of untyped nil"),
        ("{{ call .text }}", "call: a value of type string is not a function"),
        ("{{ upper .three }}", "expected string; got float64"),
        ("{{ .missing | upper }}", "expected string; got nil"),
        ('{{ upper "a" "b" }}', "upper: wrong number of arguments: want 1, got 2"),
        ('{{ indent (add 1 1) "a" }}', "expected int; got int64"),
        ('{{ hasKey .null "a" }}', "expected map[string]interface {}; got nil"),
        ("{{ 18446744073709551615 }}", "a number overflows int"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(ChartError) as caught:
        render(source, sample_values())
    assert cause in caught.value.message
