"""Sources that Helm 4.2.0 cannot parse. Each is refused even if it would never run."""

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import template_set


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{{ .a", "unclosed action, comment or quotes"),
        ('{{ "a }}', "unclosed action, comment or quotes"),
        ("{{/* a }}", "unclosed action, comment or quotes"),
        ("{{/* a */ }}", "a comment must end with */}} or */ -}}"),
        ("{{ /* a */}}", 'unexpected "/*"'),
        ("{{ }}", "missing value"),
        ("{{ if }}{{ end }}", "missing value"),
        ("{{ if 1 }}", "this if has no {{ end }}"),
        ("{{ end }}", "unexpected {{ end }}"),
        ("{{ else }}", "unexpected {{ else }}"),
        ("{{ if 1 }}{{ else }}{{ else }}{{ end }}", "unexpected {{ else }}"),
        ("{{ if 1 }}{{ else with 1 }}{{ end }}", "unexpected {{ else with }}"),
        ("{{ if 1 }}{{ end 1 }}", 'unexpected "1" after end'),
        ("{{ break }}", "{{ break }} outside {{ range }}"),
        ("{{ range 1 }}{{ else }}{{ continue }}{{ end }}", "{{ continue }} outside {{ range }}"),
        ('{{ if 1 }}{{ define "a" }}{{ end }}{{ end }}', "define inside another block"),
        (
            '{{ define "a" }}1{{ end }}{{ define "a" }}2{{ end }}',
            'template "a" is defined twice in this file',
        ),
        ("{{ template .a }}", "expected a name in quotes after template"),
        ("{{ $x }}", 'undefined variable "$x"'),
        ("{{ if 1 }}{{ $x := 1 }}{{ end }}{{ $x }}", 'undefined variable "$x"'),
        ('{{ $x := 1 }}{{ define "a" }}{{ $x }}{{ end }}', 'undefined variable "$x"'),
        ("{{ $a, $b := 1 }}", "only range can set two variables"),
        ("{{ range $a, 1 := 1 }}{{ end }}", "expected a variable and := after the comma"),
        ("{{ .a := 1 }}", 'unexpected ":="'),
        ("{{ nowhere 1 }}", 'function "nowhere" not defined'),
        ('{{ env "HOME" }}', 'function "env" not defined'),
        ('{{ expandenv "$HOME" }}', 'function "expandenv" not defined'),
        ("{{ .a-b }}", 'bad field name "a-b"'),
        ("{{ (1 }}", "unclosed left parenthesis"),
        ("{{ 1) }}", 'unexpected ")"'),
        ('{{ print "a""b" }}', 'unexpected ""a""b""'),
        ('{{ 1 | "a" }}', "expected a function after |"),
        ("{{ 089 }}", 'bad number "089"'),
        ("{{ 99999999999999999999 }}", 'bad number "99999999999999999999"'),
        ("{{ 'ab' }}", "a character in single quotes must be exactly one"),
        ('{{ "\\d" }}', "invalid escape \\d in quotes"),
    ],
)
def test_syntax_errors(source, cause):
    with pytest.raises(ChartError) as caught:
        template_set().parse("main", source)
    assert cause in caught.value.message
