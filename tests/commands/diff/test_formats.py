"""The command, its formats, and what none of them shows."""

import base64
import json
import re
import sys

import pytest

from pykustomize import Change, Diff, FieldChange, limits
from tests.commands.diff.support import below, charted, compare, config, deployment, plain
from tests.support import obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

FORMATS = ["text", "markdown", "json", "patch"]


def write_pair(old, new):
    old, new = (plain(each) if isinstance(each, str) else each for each in (old, new))
    write(below("old", old) | below("new", new))


def test_exit_statuses(command):
    write_pair(config(k=1), config(k=2))
    assert command("diff", "old", "old") == (0, "No changes.\n", "")
    assert command("diff", "old", "new")[0] == 1
    assert command("diff", "old", "new", "--ignore-field", "data")[:2] == (
        0,
        "No changes. Ignored: 1 change.\n",
    )
    assert command("diff", "old", "none") == (2, "", "Error in none: none does not exist\n")
    assert command("diff", "old", "new", "--format", "xml")[0] == 2


def test_json(command):
    write_pair(config(k=1), config(k=2))
    field = {"field": "data.k", "old": 1, "new": 2, "file": "new/all.yaml", "line": 7}
    change = {"folder": "new", "object": "ConfigMap settings", "change": "changed"}
    assert json.loads(command("diff", "old", "new", "--format", "json")[1]) == {
        "changes": [change | {"fields": [field], "effects": []}],
        "failures": [],
        "images": [],
        "charts": [],
        "unread": [],
        "left_out": [],
    }


def test_json_has_the_images(command):
    write_pair(deployment(), deployment(containers="{name: main, image: 'web:2'}"))
    images = json.loads(command("diff", "old", "new", "--format", "json")[1])["images"]
    assert images == [{"old": "web:1", "new": "web:2"}]


def test_keep_going_gives_the_other_roots(command):
    write_pair(
        below("a", plain(config(k=1))) | below("b", plain(config(k=1))),
        below("a", plain("kind: [")) | below("b", plain(config(k=2))),
    )
    assert command("diff", "-r", "old", "new")[:2] == (2, "")
    status, output, errors = command("diff", "-rk", "old", "new", "--format", "markdown")
    assert status == 2 and "data.k" in output
    assert "Error in new/a: new/a/all.yaml:1" in output and errors.startswith("Error in new/a")


@pytest.mark.parametrize("no_color, is_coloured", [("", True), ("1", False)])
def test_a_terminal_gets_colour(command, monkeypatch, no_color, is_coloured):
    write_pair(config(k=1), config(k=2))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[32m      + 2\x1b[0m" in command("diff", "old", "new")[1]) == is_coloured


def test_a_file_gets_a_line_diff():
    lines = "".join(f"line {number}\n" for number in range(20))
    old, new = (
        {"kustomization.yaml": "configMapGenerator: [{name: a, files: [a.txt]}]", "a.txt": text}
        for text in (lines, lines.replace("line 9", "nine"))
    )
    text = compare(old, new).to_text()
    assert "        line 8\n      - line 9\n      + nine\n        line 10\n" in text
    assert "data.[a.txt]  # new/a.txt:1" in text and "line 2\n" not in text


def test_values_of_different_types_look_different():
    assert '- 1\n      + "1"\n' in compare(config(k=1), config(k="'1'")).to_text()


def test_the_same_change_in_many_objects_is_shown_once():
    old, new = ("".join(config(name, k=value) for name in "abc") for value in ("was", "now"))
    diff = compare(old, new)
    assert len(diff.changes) == 3
    for text in (diff.to_text(), diff.to_markdown()):
        assert text.count("now") == 1
        assert "in new: ConfigMap a, ConfigMap b, ConfigMap c" in text


def test_control_characters_are_spelled_out():
    hostile = r'"\e[2J\r\u202e\x85x\nb"'
    diff = compare(config(k=1), config(hostile, k=1) + config(k=hostile, **{hostile: 1}))
    for text in (diff.to_text(), diff.to_markdown()):
        assert text.replace("\n", "").isprintable()
        assert r"\x1b[2J\r\u202e\x85x" in text


def test_text_cannot_break_out_of_markdown():
    hostile = "````\n</details>\n@all <img src=x> [a](b)"
    tree = plain(config(k=json.dumps(hostile)) + deployment(containers="{name: a, image: '```'}"))
    folder = "a&@all [b](c) `d`"
    diff = compare(below(folder, plain(config(k=1))), below(folder, tree), recursive=True)
    outside = re.sub(r"^(`{3,})\w*\n(?:(?!.*\1).*\n)*\1\n", "", diff.to_markdown(), flags=re.M)
    assert not set(outside) & set("@[`") and "<img" not in outside
    assert outside.count("</details>") == 1


@pytest.mark.parametrize("roots, lines, width", [(2, 9000, 9), (400, 12, 9), (1, 1, 99_999)])
def test_markdown_is_cut_to_fit(roots, lines, width):
    text = f"{'é' * width}\n" * lines
    fields = [FieldChange(f"data.k{n}", None, text, "a.yaml", 1, "added") for n in range(roots)]
    changes = [Change(field.field, "ConfigMap a", "changed", (field,)) for field in fields]
    markdown = Diff(changes, [], [], [], 0, []).to_markdown()
    assert len(markdown) <= 65_000
    assert markdown.splitlines()[-1].startswith("<p>Cut to fit 65,000 characters: ")
    assert markdown.count("<details>") == markdown.count("</details>") >= min(roots, 50)


def secret_trees(word):
    """Yield trees that hold a word as a secret."""
    key = f"-----BEGIN PRIVATE KEY-----\n{word * 4}\n-----END PRIVATE KEY-----\n"
    secret = obj("Secret", "a", rest=f"stringData: {{k: {word}}}")
    yield plain(secret)
    yield {"kustomization.yaml": f"secretGenerator: [{{name: a, literals: [k={word}]}}]"}
    yield plain(config(k=json.dumps(f"start\n{key}end")))
    yield plain(config(k=base64.b64encode(key.encode()).decode()))
    hosts = obj("Ingress", "a", rest="spec: {rules: [{host: x, k: 1}]}")
    yield plain(secret + hosts) | {
        "kustomization.yaml": "resources: [all.yaml]\nreplacements:\n"
        "- source: {kind: Secret, fieldPath: stringData.k}\n"
        "  targets: [{select: {kind: Ingress}, fieldPaths: [spec.rules.0.host]}]"
    }
    long = "{{ .Values.password }}-is-long"
    template = obj("Secret", "a", rest=f"stringData:\n  k: {long}") + config(url=f"db://u:{long}@h")
    yield charted(template, values=f"password: {word}")


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("old, new", [*zip(*map(secret_trees, ("WAS", "NOW")), strict=True)])
def test_secrets_are_shown_only_on_request(command, old, new, format_name):
    write_pair(old, new)
    write(below("none", plain(obj("Service", "a"))))
    flags = "--enable-helm", "--format", format_name
    forms = "WAS|NOW|V0FT|Tk9X|LS0tLS1CRUdJ"
    for folders in (("old", "new"), ("none", "new"), ("old", "none")):
        status, output, errors = command("diff", *folders, *flags)
        assert status == 1 and not re.search(forms, output + errors)
    assert re.search(r"[dD]ata\.k", command("diff", "old", "new", *flags)[1])
    assert re.search(forms, command("diff", "old", "new", *flags, "--show-secrets")[1])


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_object_as_deep_as_the_limit(command, format_name):
    depth = limits.YAML_DEPTH - 5
    deep = [obj("Thing", "a", rest=f"spec: {'{a: ' * depth}{n}{'}' * depth}") for n in "12"]
    write_pair(deep[0] + obj("Thing", "b"), deep[1] + deep[1].replace("name: a", "name: b"))
    assert command("diff", "old", "new", "--format", format_name)[0] == 1
