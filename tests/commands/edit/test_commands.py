import shlex
from pathlib import Path

import pytest

from pykustomize import yaml
from pykustomize.cli.edit import COMMAND
from pykustomize.errors import InputError
from tests.commands.edit.support import run_edit

COMMANDS = [
    f"{verb} {noun}"
    for verb in ("add", "set", "remove")
    for noun in COMMAND.commands[verb].commands
]
SETTINGS = "configMapGenerator: [{name: m, literals: [a=1, b=2]}]"
PATCHES = "patches: [{path: p}, {path: p, target: {Kind: Job, name: ''}}]"


@pytest.mark.parametrize(
    ("text", "command", "fields"),
    [
        ("", "set namespace no", {"namespace": "no"}),
        ("namespace: a", "set namespace ''", {}),
        ("", "set nameprefix 1.10", {"namePrefix": "1.10"}),
        ("", "set namesuffix -- -v2", {"nameSuffix": "-v2"}),
        ("", "set image x:1.10", {"images": [{"name": "x", "newTag": "1.10"}]}),
        (
            "",
            "set image host:5000/x@sha256:1",
            {"images": [{"digest": "sha256:1", "name": "host:5000/x"}]},
        ),
        (
            "",
            "set image x=host:5000/y:2@sha256:1",
            {
                "images": [
                    {"digest": "sha256:1", "name": "x", "newName": "host:5000/y", "newTag": "2"}
                ]
            },
        ),
        (
            "",
            "set image b=c a:1 b:2",
            {"images": [{"name": "a", "newTag": "1"}, {"name": "b", "newTag": "2"}]},
        ),
        ("", "set image x=*:*", {"images": [{"name": "x"}]}),
        (
            'images: [{name: web, newName: r/web, newTag: "1", digest: d}]',
            "set image web:2",
            {"images": [{"name": "web", "newTag": "2"}]},
        ),
        (
            'images: [{name: web, newName: r/web, newTag: "1", digest: d}]',
            "set image web=*:2",
            {"images": [{"name": "web", "newName": "r/web", "newTag": "2"}]},
        ),
        (
            'images: [{name: web, newName: r/web, newTag: "1", digest: d}]',
            "set image web=new:*@*",
            {"images": [{"digest": "d", "name": "web", "newName": "new", "newTag": "1"}]},
        ),
        (
            "images: [{name: a, tagSuffix: x}]",
            "set image a=b",
            {"images": [{"name": "a", "newName": "b"}]},
        ),
        (
            "imageTags: [{name: a, newTag: x}]",
            "set image b:2",
            {"images": [{"name": "a", "newTag": "x"}, {"name": "b", "newTag": "2"}]},
        ),
        (
            "images: [{name: a, newTag: x}, {name: a, newTag: z}]",
            "set image b:2",
            {"images": [{"name": "a", "newTag": "x"}, {"name": "b", "newTag": "2"}]},
        ),
        (
            "images: [{name: z, newName: b}, {name: a}]",
            "set image b:2",
            {
                "images": [
                    {"name": "a"},
                    {"name": "b", "newTag": "2"},
                    {"name": "z", "newName": "b"},
                ]
            },
        ),
        (
            "images: [{name: z.*, newTag: x}, {name: a}]",
            "set image b:2",
            {
                "images": [
                    {"name": "a"},
                    {"name": "b", "newTag": "2"},
                    {"name": "z.*", "newTag": "x"},
                ]
            },
        ),
        (
            "replicas: [{name: b, count: 1}]",
            "set replicas b=0 a=+07",
            {"replicas": [{"count": 7, "name": "a"}, {"count": 0, "name": "b"}]},
        ),
        (
            "",
            "add label a:no b c:x:y 'd:\"q\"' e:1,f:2",
            {"commonLabels": {"a": "no", "b": "", "c": "x:y", "d": "q", "e": "1,f:2"}},
        ),
        ("commonLabels: {a: b}", "add label a:c -f d:e", {"commonLabels": {"a": "c", "d": "e"}}),
        (
            "labels: [{includeSelectors: true, pairs: {a: b}}, {pairs: {a: c}}]",
            "add label --without-selector d:e",
            {
                "labels": [
                    {"includeSelectors": True, "pairs": {"a": "b"}},
                    {"pairs": {"a": "c", "d": "e"}},
                ]
            },
        ),
        (
            "labels: [{includeSelectors: true, pairs: {a: b}}, {pairs: {a: c}}]",
            "add label --without-selector --force=true a:z",
            {"labels": [{"includeSelectors": True, "pairs": {"a": "b"}}, {"pairs": {"a": "z"}}]},
        ),
        (
            "labels: [{includeSelectors: true, pairs: {a: b}}, {pairs: {a: c}}]",
            "add label --without-selector --include-templates a:z",
            {
                "labels": [
                    {"includeSelectors": True, "pairs": {"a": "b"}},
                    {"pairs": {"a": "c"}},
                    {"includeTemplates": True, "pairs": {"a": "z"}},
                ]
            },
        ),
        (
            "",
            "add annotation 'note:a # b' url:http://h",
            {"commonAnnotations": {"note": "a # b", "url": "http://h"}},
        ),
        (
            "resources: [b.yaml]",
            "add resource '*.yaml' base/",
            {"resources": ["b.yaml", "a.yaml", "base/"]},
        ),
        ("", "add resource './*/?.yaml' '.h*'", {"resources": ["base/c.yaml", ".hidden.yaml"]}),
        ("", "add resource --no-verify later.yaml", {"resources": ["later.yaml"]}),
        ("resources: [r]\nbases: [b]", "add resource a.yaml", {"resources": ["r", "b", "a.yaml"]}),
        ("components: [x]", "add component base", {"components": ["x", "base"]}),
        (
            "resources: [a.yaml, d/b.yaml, c]",
            "remove resource '*.yaml' absent",
            {"resources": ["d/b.yaml", "c"]},
        ),
        ("resources: [a]\nbases: [b]", "remove resource b", {"resources": ["a"]}),
        (
            "buildMetadata: [managedByLabel]",
            "add buildmetadata originAnnotations,transformerAnnotations",
            {"buildMetadata": ["managedByLabel", "originAnnotations", "transformerAnnotations"]},
        ),
        (
            "buildMetadata: [managedByLabel]",
            "remove buildmetadata managedByLabel,originAnnotations",
            {},
        ),
        (
            "buildMetadata: [managedByLabel]",
            "set buildmetadata originAnnotations",
            {"buildMetadata": ["originAnnotations"]},
        ),
        ("bases: [b]", "add base base,a.yaml", {"resources": ["b", "base", "a.yaml"]}),
        ("", "add generator '?.yaml' absent", {"generators": ["a.yaml", "b.yaml"]}),
        ("", "add transformer a.yaml a.yaml --stack-trace", {"transformers": ["a.yaml"]}),
        ("transformers: [a.yaml, b]", "remove transformer '*.yaml'", {"transformers": ["b"]}),
        ("commonLabels: {a: b}", "set label a:c d:1", {"commonLabels": {"a": "c", "d": "1"}}),
        ("", "set annotation x.io/a:b", {"commonAnnotations": {"x.io/a": "b"}}),
        ("commonLabels: {a: b, c: d}", "remove label -i a,z", {"commonLabels": {"c": "d"}}),
        ("commonAnnotations: {a: b, c: d}", "remove annotation c,a", {}),
        (
            "",
            "add patch --patch '- op: remove\n  path: /a' --name -x --label-selector=a=b",
            {
                "patches": [
                    {
                        "patch": "- op: remove\n  path: /a",
                        "target": {"name": "-x", "labelSelector": "a=b"},
                    }
                ]
            },
        ),
        ("patches: [{path: p}]", "add patch --path p", {"patches": [{"path": "p"}]}),
        (PATCHES, "remove patch --path p --kind Job", {"patches": [{"path": "p"}]}),
        ("patches: [{path: p}]", "remove patch --path p --name n", {"patches": [{"path": "p"}]}),
        (
            SETTINGS,
            "add configmap m --namespace default --from-literal c=3,4 --from-file 'k=a*,b.yaml'",
            {
                "configMapGenerator": [
                    {
                        "name": "m",
                        "literals": ["a=1", "b=2", "c=3,4"],
                        "files": ["k=a.yaml", "b.yaml"],
                    }
                ]
            },
        ),
        (
            "",
            "add configmap m --from-env-file a.yaml --behavior merge --disableNameSuffixHash",
            {
                "configMapGenerator": [
                    {
                        "name": "m",
                        "behavior": "merge",
                        "envs": ["a.yaml"],
                        "options": {"disableNameSuffixHash": True},
                    }
                ]
            },
        ),
        (
            "",
            "add secret s --from-literal a=b --namespace x",
            {
                "secretGenerator": [
                    {"name": "s", "namespace": "x", "type": "Opaque", "literals": ["a=b"]}
                ]
            },
        ),
        (
            SETTINGS,
            "set configmap m --from-literal a=9 --new-namespace x",
            {"configMapGenerator": [{"name": "m", "namespace": "x", "literals": ["a=9", "b=2"]}]},
        ),
        (SETTINGS, "remove configmap m,absent", {}),
        (
            "secretGenerator: [{name: s, namespace: x}, {name: s}]",
            "remove secret s --namespace x",
            {"secretGenerator": [{"name": "s"}]},
        ),
    ],
)
def test_the_result_is_that_of_kustomize(edit, text, command, fields):
    assert (yaml.read(edit(text + "\n", command), yaml.CONFIG) or {}) == fields


def test_a_remote_resource_is_listed_without_being_fetched(edit):
    url = "ssh://git@git.invalid/repo//base?ref=v1"
    assert edit("", f"add resource {url}") == f"resources:\n- {url}\n"


def test_a_path_that_is_listed_already_gets_a_warning(edit, capsys):
    assert edit("resources: [a.yaml]\n", "add resource a.yaml") == "resources: [a.yaml]\n"
    assert capsys.readouterr().err == "Warning: a.yaml is in resources already\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("set image nginx", "sets nothing"),
        ("set image", "takes .NAME=.IMAGE"),
        ("set namespace a b", "takes NAMESPACE"),
        ("set namesuffix -v2", "put -- before"),
        ("set replicas web", "NAME=COUNT"),
        ("set replicas web=1.5", "NAME=COUNT"),
        ("set replicas web=9999999999999999999", "NAME=COUNT"),
        ("add label b:1 a:2", "--force replaces it"),
        ("add label --force=false a:2", "--force replaces it"),
        ("add label :a", "has no key"),
        ("add label --include-templates c:d", "needs --without-selector"),
        ("add resource a.yaml absent.yaml", 'matches "absent.yaml"'),
        ("add component '*.json'", "no file or folder matches"),
        ("remove resource '['", "not a valid pattern"),
        ("add buildmetadata managedByLabel", "already"),
        ("remove buildmetadata origin", "not one of originAnnotations"),
        ("add base absent", "does not exist"),
        ("add base base,base", "already"),
        ("add patch --kind Job", "--path or --patch"),
        ("add patch --path p --patch q", "not both"),
        ("add patch p.yaml", "takes no arguments"),
        ("add configmap m", "give --from-literal"),
        ("add configmap m --from-file absent", 'matches "absent"'),
        ("add configmap m --from-file 'k=*.yaml'", "must match one file"),
        ("add configmap m --from-literal a=2", '^m is given the key "a" twice'),
        ("add configmap m --from-literal c=3 --behavior mix", "must be one of"),
        ("add configmap m --from-literal c=3 --from-env-file a.yaml", "cannot be combined"),
        ("add secret s --from-env-file absent", "^absent does not exist"),
        ("add secret s --from-literal hunter2", "^a literal must have the form KEY=VALUE$"),
        ("add secret s --from-file k=hunter2", '^the path for "k" must match one file, not 0$'),
        ("add secret s --from-litral=a=hunter2", r"flag: --from-litral \("),
        ("set configmap m", "give --from-literal"),
        ("set configmap m --from-literal c=3", 'no literal with the key "c"'),
        ("set secret m --from-literal a=3", 'secretGenerator has no "m"'),
        ("set annotation 'a b:c'", "not a valid annotation key"),
        ("remove configmap m --namespace x", 'no "m" in the namespace x'),
        ("remove label a,z", '"z" is not in commonLabels'),
        ("remove label a,", "a key is empty"),
        ("remove component base", "`edit remove component` is not in pykustomize"),
    ],
)
def test_a_refused_command_changes_nothing(file, command, cause):
    text = f"commonLabels: {{a: b}}\nbuildMetadata: [managedByLabel]\n{SETTINGS}\n"
    file.write_text(text)
    with pytest.raises(InputError, match=cause):
        run_edit(shlex.split(command))
    assert file.read_text() == text


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_the_help_runs(file, monkeypatch, capsys, command):
    assert run_edit([*command.split(), "--help"]) == 0
    example = capsys.readouterr().out.partition("example:\n  pykustomize edit ")[2]
    assert example.startswith(command)
    (file.parent / "monitoring").mkdir()
    monkeypatch.chdir("base")
    Path("service.yaml").touch()
    Path("Kustomization").write_text(
        "configMapGenerator: [{name: settings, literals: [MODE=slow]}]\n"
        "secretGenerator: [{name: login}]\n"
    )
    assert run_edit(shlex.split(example)) == 0


@pytest.mark.parametrize(
    ("words", "listed"), [("", "add"), ("--help", "remove"), ("set -h", "image"), ("add", "patch")]
)
def test_the_help_of_a_group_lists_its_commands(capsys, words, listed):
    assert run_edit(words.split()) == 0
    text = capsys.readouterr().out
    assert f"\n    {listed} " in text
    assert "example:" in text


def test_our_own_fields_stay(edit):
    text = "helmCharts:\n- name: web\n  createNamespace: true\n"
    text += "helmChartOverrides:\n- releaseName: db\n  valuesInline: {a: null, b: 1.10}\n"
    assert edit(text, "set namespace prod") == text + "namespace: prod\n"
