"""Random text, keys and the time are the same on both sides."""

import pytest

from tests.commands.diff.support import CHART_ENTRY, charted, compare, config, fields
from tests.support import build, obj

pytestmark = pytest.mark.usefixtures("empty_folder")

RANDOM = "x{{ randAlphaNum 16 }}"
HELPER = '{{- define "password" }}x{{ randAlphaNum 16 }}{{ end }}'


def changed_keys(old, new, **keywords):
    old, new = (charted(each) if isinstance(each, str) else each for each in (old, new))
    return [field.removeprefix("data.") for field in fields(compare(old, new, **keywords))]


@pytest.mark.parametrize(
    "action",
    [
        "randAlphaNum 20 | sha256sum",
        "uuidv4",
        "now | toString",
        'htpasswd "a" (randAlpha 9)',
        '(genSignedCert "a" nil nil 1 (genCA "ca" 1)).Cert',
    ],
)
def test_a_chart_does_not_differ_from_itself(action):
    template = config(k=f"{{{{ {action} | quote }}}}")
    assert changed_keys(template, template) == []


def test_a_random_release_name_is_the_same():
    tree = charted(
        obj("Service", "{{ .Release.Name }}"),
        "helmCharts:\n- {name: app, nameTemplate: '{{ randAlpha 9 | lower }}'}",
    )
    assert compare(tree, tree).changes == []


@pytest.mark.parametrize("call", [RANDOM, '{{ include "password" . }}'])
@pytest.mark.parametrize("keys", ["nab", "anb", "abn", "bna"])
def test_an_added_call_shifts_no_other(call, keys):
    old, new = (HELPER + "\n" + config(**dict.fromkeys(each, call)) for each in ("ab", keys))
    assert changed_keys(old, new) == ["n"]
    assert changed_keys(new, old) == ["n"]


def test_an_added_assignment_shifts_no_other():
    start, body = "{{ $a := randAlpha 9 }}\n", config(a="{{ $a }}")
    assert changed_keys(start + body, "{{ $new := randAlpha 9 }}" + start + body) == []


def test_an_added_turn_of_a_loop_shifts_no_other():
    template = obj("ConfigMap", "a", rest="data:\n  users:\n{{- range .Values.users }}")
    template += "  - name: {{ . }}\n    password: " + RANDOM + "\n{{- end }}"
    old, new = (charted(template, values=f"users: [{users}]") for users in ("b, c", "a, b, c"))
    assert changed_keys(old, new) == ["users.[name=a]"]


def test_a_call_keeps_its_value_when_its_line_is_edited_or_moved():
    certificate = config(k='{{ (genSignedCert "a" nil nil 1 $ca).Cert | quote }}')
    old = '{{ $ca := genCA "ca" 1 }}\n' + certificate
    new = '{{ $ca := (genCA "ca" 1) }}\n' + certificate
    assert changed_keys(old, charted("", **{"templates/moved.yaml": new})) == []


def test_a_renamed_release_keeps_its_values():
    renamed = charted(config(k=RANDOM), CHART_ENTRY.replace("Name: app", "Name: b, namespace: c"))
    assert changed_keys(config(k=RANDOM), renamed) == ["metadata.namespace"]


def test_other_arguments_are_a_change():
    assert changed_keys(config(k=RANDOM), config(k=RANDOM.replace("16", "17"))) == ["k"]


def test_calls_differ_from_each_other_and_from_a_build():
    tree = charted(config(a=RANDOM, b=RANDOM))
    values = [*fields(compare(config(k=1), tree)).values()]
    built = build(CHART_ENTRY, tree).resources[0]["data"]
    assert len({values[0][1], values[1][1], *built.values()}) == 4
