import shlex

import pytest

from pykustomize import yaml
from pykustomize.cli.edit import run
from pykustomize.errors import InputError

COMMANDS = [
    *(f"set {name}" for name in ("image", "nameprefix", "namespace", "namesuffix", "replicas")),
    *(f"add {name}" for name in ("annotation", "buildmetadata", "component", "label", "resource")),
    *(f"remove {name}" for name in ("buildmetadata", "resource")),
]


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
        ("set image", "but got 0 arguments"),
        ("set namespace a b", "but got 2 arguments"),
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
        ("add patch --path p.yaml", "`edit add patch` is not supported"),
        ("fix", "`edit fix` is not supported"),
    ],
)
def test_a_refused_command_changes_nothing(file, command, cause):
    text = "commonLabels: {a: b}\nbuildMetadata: [managedByLabel]\n"
    file.write_text(text)
    with pytest.raises(InputError, match=cause):
        run(shlex.split(command))
    assert file.read_text() == text


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_the_help_runs(file, monkeypatch, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        run([*command.split(), "--help"])
    example = capsys.readouterr().out.partition("example:\n  pykustomize edit ")[2]
    assert example.startswith(command)
    (file.parent / "monitoring").mkdir()
    monkeypatch.chdir("base")
    for name in "Kustomization", "service.yaml":
        (file.parent / "base" / name).touch()
    assert run(shlex.split(example)) == 0


@pytest.mark.parametrize(
    ("words", "count"), [("", 12), ("--help", 12), ("set -h", 5), ("remove", 2)]
)
def test_the_help_of_a_group_lists_its_commands(capsys, words, count):
    assert run(words.split()) == 0
    text = capsys.readouterr().out
    assert sum(f"\n  {command} " in text for command in COMMANDS) == count
    assert "example:" in text
