"""`load_chart`, and what its chart renders."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from pykustomize import ChartError, DownloadError, InputError, load_chart
from tests.charts.support import versions, write_chart
from tests.sources.samples import chart_archive, publish
from tests.support import ROOT, TESTDATA, write
from tests.test_docs import blocks

FILES = {
    "values.yaml": "replicas: 1\nratio: 0.5\nports: [80]\n",
    "templates/NOTES.txt": "{{ .Release.Name }} is in {{ .Release.Namespace }}",
    "templates/a.yaml": (
        "kind: Service\nmetadata:\n"
        "  annotations: {count: 1, config.kubernetes.io/local-config: x}\n"
        "on: yes\n---\n# nothing\n---\nkind: Secret\n"
    ),
    "templates/values.yaml": (
        '{{ $_ := set .Values "seen" (add1 (.Values.seen | default 0)) }}'
        "kind: Values\nvalues: {{ toJson .Values }}\nprinted: x{{ .Values.replicas }}\n"
    ),
    "templates/test.yaml": "kind: Pod\nmetadata:\n  annotations: {helm.sh/hook: test}\n",
    "crds/two.yaml": "kind: One\n---\nkind: Two\n",
}


@pytest.fixture
def chart():
    write_chart("app", FILES, appVersion="1.10", maintainers=[{"name": "ops", "url": "x"}])
    return load_chart("app")


def probe(chart, **keywords):
    [resource] = chart.template(show_only="templates/values.yaml", **keywords).resources
    return resource


def test_the_result_is_helms_own(chart, helm):
    result = chart.template("r", namespace="prod", include_crds=True)
    assert result.text == helm("template", "r", "app", "-n", "prod", "--include-crds")
    assert [(r["kind"], t) for r, t in zip(result.resources, result.templates, strict=True)] == [
        ("One", "app/crds/two.yaml"),
        ("Two", "app/crds/two.yaml"),
        ("Secret", "app/templates/a.yaml"),
        ("Service", "app/templates/a.yaml"),
        ("Values", "app/templates/values.yaml"),
        ("Pod", "app/templates/test.yaml"),
    ]
    annotations = {"count": 1, "config.kubernetes.io/local-config": "x"}
    assert result.resources[3] == {
        "kind": "Service",
        "metadata": {"annotations": annotations},
        "true": True,
    }
    assert result.notes == "r is in prod"


def test_metadata_and_values_are_copies(chart):
    chart.values["ports"].append(443)
    chart.metadata["maintainers"][0].clear()
    assert repr(chart.values) == "{'replicas': 1, 'ratio': 0.5, 'ports': [80]}"
    assert chart.metadata == {
        "apiVersion": "v2",
        "name": "app",
        "version": "1.0.0",
        "appVersion": "1.10",
        "maintainers": [{"name": "ops", "url": "x"}],
    }


def test_files_then_values_then_set(chart):
    write({"a.yaml": "a: file\nb: file\nc: file\nports: [1, 2]\n"})
    values = {"b": "values", "c": "values", "ratio": None}
    seen = probe(chart, values_files=["a.yaml"], values=values, set=["c=set", "ports[1]=3"])
    expected = {"a": "file", "b": "values", "c": "set", "ports": [1, 3], "replicas": 1, "seen": 1}
    assert seen["values"] == expected
    assert values == {"b": "values", "c": "values", "ratio": None}


def test_numbers_are_floats_in_values_and_whole_in_set(chart):
    assert probe(chart, values={"replicas": 1000000})["printed"] == "x1e+06"
    assert probe(chart, set={"replicas": 1000000})["printed"] == "x1000000"
    assert probe(chart, set={r"a\.b.c": "true,1"})["values"]["a.b"] == {"c": "true,1"}


def test_threads_share_a_chart_that_no_render_changes(chart):
    shutil.rmtree("app")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda n: probe(chart, values={"replicas": n}), range(200)))
    assert [(r["printed"], r["values"]["seen"]) for r in results] == [
        (f"x{n}", 1) for n in range(200)
    ]


def test_charts_from_elsewhere(site):
    publish(site, ("1.0.0", "1.1.0"))
    write({"web.tgz": chart_archive()})
    for chart in (
        load_chart("web.tgz"),
        load_chart(f"{site.url}/web-1.0.0.tgz"),
        load_chart("web", repo=site.url, version="1.0.0"),
        load_chart("web", repo=site.url, version="1.0.0", offline=True),
        load_chart("m", files={"m/Chart.yaml": "name: web\nversion: 1.0.0"}),
    ):
        assert chart.metadata["version"] == "1.0.0"
    assert versions(load_chart("web", repo=site.url).template().resources) == {"web": "1.1.0"}
    with pytest.raises(DownloadError, match="no chart named db"):
        load_chart("db", repo=site.url)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (
            {"show_only": ["templates/no.yaml"]},
            "could not find template templates/no.yaml in chart",
        ),
        ({"values": ["a"]}, "values must be a mapping"),
        ({"values": {"a": {1}}}, "values.a is a set"),
        ({"values_files": "no.yaml"}, "no.yaml does not exist"),
        ({"set": "a"}, 'key "a" has no value'),
        ({"release_name": 1}, "release_name must be text"),
    ],
)
def test_bad_arguments(chart, keywords, message):
    with pytest.raises(InputError, match=message):
        chart.template(**keywords)


def test_bad_yaml_gives_the_line_of_the_template_and_no_value():
    template = (
        "{{/* a\nlong\ncomment */}}\n{{- if true }}\nkind: A\ntext: {{ .Values.text }}\n{{ end }}"
    )
    write_chart("app", {"templates/a.yaml": template})
    with pytest.raises(ChartError, match=r"a\.yaml:6: line 3 of its output") as caught:
        load_chart("app").template(values={"text": "hunter2: x"})
    assert (str(caught.value).count("invalid"), "hunter2" in str(caught.value)) == (1, False)


def test_the_suite_in_the_docs_passes(empty_folder):
    shutil.copytree(TESTDATA / "example", empty_folder, dirs_exist_ok=True)
    [suite] = blocks(ROOT / "docs" / "testing-charts.md", "python")
    exec(suite, names := {})
    names["test_the_service_has_the_port"](6379)


def test_what_a_schema_refers_to_is_downloaded_once(site):
    site.routes["/schema.json"] = b'{"required": ["host"]}'
    write_chart("app", {"values.schema.json": f'{{"$ref": "{site.url}/schema.json"}}'})
    chart = load_chart("app")
    assert chart.template(set="host=a").resources == []
    with pytest.raises(ChartError, match='must have "host"'):
        chart.template()
    assert site.paths == ["/schema.json"]
