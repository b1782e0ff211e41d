"""From the templates' output to manifests: splitting, order, hooks, CRDs and notes."""

import pytest

from pykustomize.errors import BuildError, ChartError
from tests.helm.support import bodies, chart, config_map, names, render

A, B = config_map("a"), config_map("b")


def templates(**texts):
    return chart(files={f"templates/{name}.yaml": text for name, text in texts.items()})


def hook(name, events, kind="ConfigMap"):
    return config_map(name, f"  annotations:\n    helm.sh/hook: {events}\n", kind)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}---\n{B}",
        f"\n\n---\n{A}\n\n---\n\n{B}---",
        f"{A}---\n---\n{B}",
        f"{A}--- # next\n{B}",
        f"{A}---{B}",
        f"  {A}---\n# only a comment\n---\n   {B}",
        f"\ufeff{A}---\n{B}".replace("\n", "\r\n"),
    ],
)
def test_documents_are_split_as_helm_splits_them(text):
    assert names(render(templates(both=text))) == ["a", "b"]


def test_kinds_come_in_install_order_then_by_name():
    kinds = ["Zebra", "Deployment", "Apple", "Service", "Secret", "Namespace"]
    text = "---\n".join(config_map(kind.lower(), kind=kind) for kind in kinds)
    expected = ["namespace", "secret", "service", "deployment", "apple", "zebra"]
    assert names(render(templates(all=text))) == expected


def test_within_a_kind_the_order_is_by_path_then_by_place():
    subchart = chart("z", {"templates/z.yaml": config_map("sub")})
    own = {"templates/b.yaml": f"{B}---\n{A}", "templates/a/z.txt": config_map("deep")}
    assert names(render(chart(files=own, subcharts=[subchart]))) == ["sub", "deep", "b", "a"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["a", "secret", "test", "job"]),
        ({"skip_tests": True}, ["a", "secret", "job"]),
        ({"skip_hooks": True}, ["a"]),
    ],
)
def test_hooks_come_last(options, expected):
    files = templates(
        a=hook("job", "Pre-Install, post-upgrade", "Job"),
        b=hook("test", "test-success", "Pod"),
        c=hook("secret", "pre-install", "Secret"),
        d=config_map("a", kind="Zebra"),
    )
    assert names(render(files, **options)) == expected


def test_an_unknown_hook_is_left_out_with_a_warning():
    warnings = []
    assert names(render(templates(a=hook("a", "crd-install")), warnings=warnings)) == []
    assert warnings == [
        "demo/templates/a.yaml: a ConfigMap is left out, as Helm has no hook 'crd-install'"
    ]


def test_crds_come_first_and_are_not_templates():
    crds = {"crds/b.YML": config_map("'{{ b }}'"), "crds/a/a.yaml": A, "crds/README.md": "# a"}
    subchart = chart("db", {"crds/c.json": '{"kind": "X", "metadata": {"name": "c"}}'})
    files = chart(files=crds | {"templates/t.yaml": config_map("t")}, subcharts=[subchart])
    assert names(render(files, include_crds=True)) == ["a", "{{ b }}", "c", "t"]
    assert names(render(files)) == ["t"]
    assert len(render(files).crd_files) == 3


def test_notes_and_partials_make_no_manifests():
    files = {"templates/NOTES.txt": "not: [yaml", "templates/_a.yaml": A, "templates/.b.yaml": B}
    assert render(chart(files=files)).manifests == []


@pytest.mark.parametrize("folder", ["", "charts/db/"])
def test_notes_can_fail(folder):
    notes = {f"{folder}templates/NOTES.txt": '\n{{ fail "set a password" }}'}
    with pytest.raises(ChartError, match=f"demo/{folder}templates/NOTES.txt:2: .*set a password"):
        render(chart(files=notes, subcharts=[chart("db")]))


def test_a_syntax_error_in_a_partial_that_never_runs_is_found():
    with pytest.raises(ChartError, match=r"demo/templates/_unused.yaml:1: "):
        render(templates(_unused='{{ define "a" }}{{ absent }}{{ end }}'))


def test_no_value_is_printed_as_nothing():
    assert bodies(render(templates(a="a: x{{ .Values.absent }}y"))) == [{"a": "xy"}]


def test_the_space_after_a_block_is_kept_only_at_the_end_of_a_file_that_is_not_last():
    block = "text: |+\n  line\n\n"
    files = templates(a=f"{block}---\n{block}", b=block)
    assert [body["text"] for body in bodies(render(files))] == ["line\n", "line\n\n\n", "line\n"]


def test_of_a_repeated_key_the_last_wins_with_a_warning():
    warnings = []
    assert names(render(templates(a=config_map("a", "  name: b")), warnings=warnings)) == ["b"]
    assert warnings == [
        "demo/templates/a.yaml: its output repeats the key 'name'; the last one wins"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"\n{A}---\n{B}data: hunter2: x\n", "line 11 of its output is invalid YAML: "),
        ("hunter2", "a document is not a mapping"),
        ("- hunter2", "a document is not a mapping"),
        ("metadata: hunter2", "metadata is not a mapping"),
        ("metadata: {name: [hunter2]}", "metadata.name is not a string"),
        ("metadata: {annotations: {a: {b: hunter2}}}", "the annotation a is not a string"),
    ],
)
def test_bad_output_names_its_template_and_shows_no_data(text, message):
    with pytest.raises(ChartError, match=f"demo/templates/a.yaml:.*{message}") as caught:
        render(templates(a=text))
    assert "hunter2" not in str(caught.value)


def test_the_head_is_read_in_any_letter_case():
    rendering = render(templates(a="Kind: Pod\nMetadata: {Annotations: {helm.sh/hook: test}}"))
    assert [(each.hook_events, each.is_test) for each in rendering.hooks] == [({"test"}, True)]


def test_a_hook_that_is_skipped_must_still_be_yaml():
    with pytest.raises(BuildError, match="invalid YAML"):
        render(templates(a=hook("a", "test") + "a: ["), skip_hooks=True)
