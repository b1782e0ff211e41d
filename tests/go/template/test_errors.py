"""What an error says, and what a template cannot reach."""

import pytest

from pykustomize.errors import ChartError, LimitError
from pykustomize.go.template import StringMap
from tests.go.template.support import render, template_set

HELPERS = """\
{{- define "inner" }}
{{ .db.password.length }}
{{- end }}
{{ define "outer" }}{{ tpl "\\n{{ include `inner` . }}" . }}{{ end }}
"""


def failure(source, data=None, kind=ChartError):
    with pytest.raises(kind) as caught:
        render(source, data)
    return caught.value


def test_an_error_names_the_file_the_line_and_the_chain_of_includes():
    templates = template_set()
    templates.parse("helpers", HELPERS, "_helpers.tpl")
    templates.parse("main", 'a\n\n{{ template "outer" . }}', "main.yaml")
    with pytest.raises(ChartError) as caught:
        templates.execute("main", {"db": {"password": "hunter2"}})
    assert str(caught.value).splitlines() == [
        "_helpers.tpl:2: can't evaluate field length in type string",
        "  at {{ .db.password.length }}",
        '  in "inner", included from line 2 of the text given to tpl',
        "  in tpl, called from _helpers.tpl:4",
        '  in "outer", included from main.yaml:3',
    ]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("a\r\nb\r\n{{ nowhere }}", 3),
        ("{{/*\n\n*/}}{{ `\n` }}{{ .a", 4),
        ("\n{{ if 1 }}\n{{ with 1 }}\n{{ end }}\n", 2),
        ("{{ if 0 }}{{ len 1 }}\n{{ else }}{{ len 1 }}{{ end }}", 2),
        ("{{ if 0 }}\n{{ else if len 1 }}{{ end }}", 2),
        ("{{ range 2 }}\n\n{{ div 1 (sub . 1) }}{{ end }}", 3),
        ('\n{{ tpl "\\n\\n{{ end }}" . }}', 2),
    ],
)
def test_the_line_is_that_of_the_action(source, line):
    error = failure(source)
    assert (error.file, error.line) == ("main.yaml", line)


def test_a_long_chain_is_cut_short():
    source = '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'
    lines = str(failure(source, kind=LimitError)).splitlines()
    assert len(lines) == 11
    assert lines[6] == "  ... 993 more"


def test_a_set_is_usable_after_an_error():
    templates = template_set()
    templates.parse("main", "{{ $x := 1 }}{{ len . }}")
    with pytest.raises(ChartError):
        templates.execute("main", 1)
    assert templates.execute("main", "ab") == "2"


@pytest.mark.parametrize(
    "action",
    [
        "upper .",
        "range .password }}{{ end",
        "eq . .",
        "lt .password .",
        "index . .",
        "first .",
        "dig `password` `a` 0 .",
        "indent .password `a`",
        "call .password",
        ".password 1",
        "mustFromJson .password",
        "tpl (print .password `{{ end }}`) .",
        "tpl (print .password `{{ len 1 }}`) .",
        "tpl (print `{{` .password `}}`) .",
        "tpl (print `{{ $` .password `}}`) .",
        "tpl (print `{{ 1` .password `}}`) .",
        "tpl (print `{{ end ` .password `}}`) .",
        "tpl (print `{{ .a-` .password `}}`) .",
        "tpl (print `{{ .a.b.` .password `}}`) .",
        "tpl (print `{{ .password.` .password `}}`) .",
        "tpl (print `{{ .` .password ` 1 }}`) .",
        'tpl (print `{{ len 1 "` .password `" }}`) .',
        'tpl (print `{{ template "` .password `" }}`) .',
        'tpl (printf `{{ block "%s" . }}{{ len 1 }}{{ end }}` .password) .',
        "include .password .",
        "semver .password",
        "semverCompare .password `1`",
        "semverCompare `1` .password",
        "(semver `1`).SetMetadata (print .password `!`)",
        "mustToDate (print `hunter` 2 `x`) .password",
        "mustDateModify .password now",
        "mustRegexMatch (print .password `(`) ``",
        "urlParse (print `:` .password)",
        "buildCustomCert .password .password",
        "genSelfSignedCert `a` (list .password) nil 1",
    ],
)
def test_no_message_shows_a_value(action):
    assert "hunter2" not in str(failure(f"{{{{ {action} }}}}", {"password": "hunter2"}))


def test_an_error_in_the_text_given_to_tpl_shows_the_call_in_its_place():
    error = failure("{{ tpl .text . }}", {"text": "\n{{ .text.hunter2 }}"})
    assert str(error).splitlines() == [
        "main.yaml:1: can't evaluate field *** in type string "
        "(text that may come from the values is not shown)",
        "  on line 2 of the text given to tpl",
        "  within {{ tpl .text . }}",
        "  in tpl, called from main.yaml:1",
    ]


def test_what_the_action_itself_spells_out_is_shown():
    assert '"x.y" is not a semantic version' in str(failure('{{ semver "x.y" }}'))


@pytest.mark.parametrize("value", ["print", "addf", "add", "list", "keys", "now"])
@pytest.mark.parametrize("name", ["__class__", "methods", "fields", "append", "upper", "real"])
def test_python_attributes_are_not_fields(value, name):
    for action in (f"({value}).{name}", f"({value}).{name} 1"):
        error = failure(f"{{{{ {action} }}}}")
        assert f"can't evaluate field {name}" in error.message


def test_python_attributes_of_maps_are_missing_keys():
    data = {"plain": {}, "typed": StringMap()}
    source = "{{ .plain.__class__ }}|{{ .plain.items }}|{{ .typed.zero }}|{{ .typed.go_type }}"
    assert render(source, data) == "<no value>|<no value>||"
