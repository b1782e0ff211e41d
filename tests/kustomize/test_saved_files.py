"""Files as editors save them give the clean file's result."""

import os

import pytest

import pykustomize
from tests.support import chart, obj, run, write

pytestmark = pytest.mark.usefixtures("empty_folder")

YAML_FILES = {
    "kustomization.yaml": """\
resources:
- größe.yaml
patches:
- path: merge.yaml
- path: operations.yaml
  target: {kind: Pod}
- path: operations.json
  target: {kind: Pod}
configMapGenerator:
- name: settings
  envs: [app.env]
helmCharts:
- name: app
  valuesFile: values.yaml
- name: app
  releaseName: inline
  valuesFile: values.yaml
  valuesInline: {other: 1}
""",
    "größe.yaml": obj("Pod", "a", rest="text: |\n  één\n  二\nlast: ok").removeprefix("---\n"),
    "merge.yaml": obj("Pod", "a", rest="merged: ja").removeprefix("---\n"),
    "operations.yaml": "- op: add\n  path: /added\n  value: ✓\n",
    "values.yaml": "greeting: grüß dich\n",
}
OTHER_FILES = {
    "app.env": "NAME=Zoë\nMODE=fast\n",
    "operations.json": '[{"op": "add", "path": "/json", "value": "é"}]\n',
}
CHART = chart(obj("Secret", "{{ .Release.Name }}", rest="stringData: {a: {{ .Values.greeting }}}"))
# Without the last two, Python would use UTF-8 anyway.
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "both": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: f"\n{text}\n\n",
}
SAVED_YAML = {
    "comments": lambda text: f"# größer\n{text}# the end",
    "document marks": lambda text: f"---\n{text}---\n# nothing\n---\n",
    "UTF-16": lambda text: text.encode("utf-16"),
}


def output(changed):
    return pykustomize.build(files=CHART | YAML_FILES | OTHER_FILES | changed, enable_helm=True)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", YAML_FILES | OTHER_FILES)
def test_any_file(name, way):
    saved = SAVED[way]((YAML_FILES | OTHER_FILES)[name])
    assert output({name: saved}).to_yaml() == output({}).to_yaml()


@pytest.mark.parametrize("way", SAVED_YAML)
@pytest.mark.parametrize("name", YAML_FILES)
def test_a_yaml_file(name, way):
    assert output({name: SAVED_YAML[way](YAML_FILES[name])}).to_yaml() == output({}).to_yaml()


def test_the_c_locale():
    write({f"üß/{name}": text for name, text in (CHART | YAML_FILES | OTHER_FILES).items()})
    process = run("build", "--enable-helm", "üß", **C_LOCALE)
    assert process.stdout == output({}).to_yaml()
    assert "grüß dich" in process.stdout


def test_file_names_and_messages_in_the_c_locale():
    write({"kustomization.yaml": "resources: [größe.yaml]"})
    assert "größe.yaml does not exist" in run("build", **C_LOCALE).stderr
    write({"größe.yaml": obj("Role", "é")})
    run("build", "-o", ".", **C_LOCALE)
    assert "v1_role_é.yaml" in os.listdir()


def test_a_line_of_an_env_file_may_be_of_any_length():
    value = "x" * 70_000
    [config_map, *_] = output({"app.env": f"A={value}\nB=1"}).resources
    assert config_map["data"] == {"A": value, "B": "1"}


@pytest.mark.parametrize(
    ("name", "line"),
    [("kustomization.yaml", 20), ("größe.yaml", 10), ("merge.yaml", 7), ("values.yaml", 3)],
)
def test_a_line_indented_with_no_break_spaces_gets_a_warning(name, line):
    pasted = "a:\n\xa0\xa0b: 1\n"
    if name == "kustomization.yaml":
        pasted = "commonAnnotations:\n  \xa0b: c\n"
    [warning] = output({name: YAML_FILES[name] + pasted}).warnings
    assert warning.startswith(f"{name}:{line}: a no-break space")
