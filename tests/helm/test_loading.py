import os

import pytest

from pykustomize import helm
from pykustomize.errors import BuildError, ChartError, InputError, NotAllowedError
from pykustomize.sources.files.view import Files
from tests.helm.support import chart, config_map, evaluate, in_memory, names, output, packed, render

HEAD = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"
LIST_FILES = "{{ range $path, $_ := .Files }}{{ $path }} {{ end }}"


def write(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def load(path, boundary=None):
    return helm.load_chart(Files(), str(path), boundary and str(boundary))


def contents(loaded):
    subcharts = list(map(contents, loaded.subcharts))
    return loaded.metadata, loaded.values, loaded.templates, loaded.files, subcharts


def test_a_folder_an_archive_and_files_in_memory_give_one_chart(tmp_path):
    own = {"templates/é.yaml": "\ufeffa: 1", "données/ü.txt": "\ufeffü", "bin": b"\xff\0"}
    files = chart(files=own, values={"a": 1}, subcharts=[chart("db", own)])
    (tmp_path / "demo.tgz").write_bytes(packed(files))
    from_folder = load(write(tmp_path / "démo", files))
    assert from_folder.files == {"données/ü.txt": "ü".encode(), "bin": b"\xff\0"}
    assert contents(load(tmp_path / "demo.tgz")) == contents(from_folder)
    assert contents(in_memory(files)) == contents(from_folder)


def test_a_name_that_the_c_locale_escaped_is_found():
    name = "é.txt".encode().decode("ascii", "surrogateescape")
    assert evaluate('.Files.Get "é.txt"', chart(files={name: "found"})) == "found"


def test_archives_nest():
    inner = packed(chart("inner", {"templates/a.yaml": config_map("{{ .Template.Name }}")}))
    files = chart(files={"charts/any.tgz": packed(chart("outer", {"charts/inner.tgz": inner}))})
    assert names(render(files)) == ["demo/charts/outer/charts/inner/templates/a.yaml"]


def test_what_is_not_a_subchart():
    extra = {"charts/_old/x": "", "charts/.gitkeep": "", "charts/a.tgz.prov": "", "Chart.lock": ""}
    assert output(LIST_FILES, chart(files=extra)) == "charts/a.tgz.prov "


@pytest.mark.parametrize(("api_version", "listed"), [("v1", "requirements.yaml "), ("v2", "")])
def test_requirements_are_a_file_only_in_old_charts(api_version, listed):
    files = chart(files={"requirements.yaml": "dependencies: []"}, apiVersion=api_version)
    assert output(LIST_FILES, files) == listed


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"charts/README.md": ""}, "demo/charts/README.md: is not a chart"),
        ({"charts/db/values.yaml": ""}, "demo/charts/db: is not a chart"),
        ({"charts/db.tgz": "text"}, "demo/charts/db.tgz: is not a chart archive"),
        ({"charts/db.tgz/Chart.yaml": HEAD}, "demo/charts/db.tgz: is named like an archive"),
        ({"Chart.yaml": ""}, "Chart.yaml.*name is required"),
        ({"Chart.yaml": "- a"}, "the file must be a mapping"),
        ({"Chart.yaml": "name: demo"}, "version is required"),
        ({"Chart.yaml": "name: demo\nversion: one"}, "Chart.yaml:2: version 'one' is not"),
        ({"Chart.yaml": "name: ../a\nversion: 1.0.0"}, "Chart.yaml:1: name .* must not be a path"),
        ({"Chart.yaml": HEAD + "type: plugin"}, "Chart.yaml:4: type must be"),
        ({"Chart.yaml": HEAD + "type: library"}, "a library chart cannot be rendered"),
        ({"Chart.yaml": HEAD + "keywords: a"}, "Chart.yaml:4: keywords must be a list"),
        ({"Chart.yaml": HEAD + "deprecated: 1"}, "deprecated must be true or false"),
        ({"Chart.yaml": HEAD + "annotations: {a: []}"}, "annotations.a must be a string"),
        ({"Chart.yaml": HEAD + "maintainers: [null]"}, r"maintainers.0 is empty"),
        ({"Chart.yaml": HEAD + "dependencies: [{name: a, alias: a.b}]"}, "alias 'a.b' may hold"),
        ({"Chart.yaml": HEAD + "dependencies: [{name: a}, {name: a}]"}, "repeats the name"),
        ({"Chart.yaml": HEAD.replace("v2", "v9")}, "apiVersion 'v9' is not v1 or v2"),
        ({"Chart.lock": "generated: today"}, "Chart.lock:1: generated must be a time"),
    ],
)
def test_a_malformed_chart_is_refused(extra, message):
    with pytest.raises(ChartError, match=message):
        render(chart(files=extra))


def test_bad_yaml_in_a_subchart_names_its_file():
    with pytest.raises(InputError, match=r"demo/charts/db/values.yaml:2: "):
        render(chart(subcharts=[chart("db", values="a: 1\nb: c: d")]))


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        ("name: demo\nversion: 1.0.0", "APIVersion", "v1"),
        ("name: demo\nversion: 1.10", "Version", "1.1"),
        ("name: demo\nversion: v2", "Version", "v2"),
        (HEAD + "appVersion: 20240101", "AppVersion", "20240101"),
        (HEAD + "appVersion: 3.14159265", "AppVersion", "3.1415927"),
        (HEAD + "AppVersion: yes\nunknown: [1]", "AppVersion", "true"),
        (HEAD + "description: |\n  one\n  two\n", "Description", "one two "),
        ("\ufeff# é\n---\n" + HEAD.replace("\n", "\r\n") + "description: é", "Description", "é"),
    ],
)
def test_chart_yaml_is_decoded_as_helm_does(text, field, expected):
    assert evaluate(f".Chart.{field}", {"Chart.yaml": text}) == expected


PATHS = ["a.txt", "b.bak", "ci/a.txt", "docs/ci", "docs/deep/b.bak"]


@pytest.mark.parametrize(
    ("rules", "ignored"),
    [
        ("# a.txt\n\n", []),
        ("*.bak", ["b.bak", "docs/deep/b.bak"]),
        ("/a.txt", ["a.txt"]),
        ("ci", ["ci/a.txt", "docs/ci"]),
        ("ci/", ["ci/a.txt"]),
        ("docs/*", ["docs/ci", "docs/deep/b.bak"]),
        ("*/b.bak", []),
        ("[^b-z].t?t", ["a.txt", "ci/a.txt"]),
        ("\ufeff/a.txt \r\n/b.bak\r\n", ["a.txt", "b.bak"]),
    ],
)
def test_helmignore(tmp_path, rules, ignored):
    files = chart(files=dict.fromkeys(PATHS, "") | {".helmignore": rules})
    kept = [".helmignore", *(path for path in PATHS if path not in ignored)]
    assert output(LIST_FILES, files).split() == kept
    assert list(load(write(tmp_path, files)).files) == kept


def test_a_negated_rule_ignores_all_that_it_does_not_match():
    with pytest.raises(ChartError, match=r"has no Chart.yaml"):
        render(chart(files={".helmignore": "!keep.txt"}))


@pytest.mark.parametrize("pattern", ["**/a", "[a", "a\\"])
def test_a_bad_helmignore_pattern_names_its_line(pattern):
    with pytest.raises(ChartError, match=r"demo/.helmignore:2: bad pattern"):
        render(chart(files={".helmignore": f"a\n{pattern}"}))


def test_only_the_top_charts_helmignore_counts():
    subchart = chart("db", {".helmignore": "a", "a": "", "b": ""})
    files = chart(files={".helmignore": "b"}, subcharts=[subchart])
    assert output(LIST_FILES, files, within="charts/db/") == ".helmignore a "


@pytest.fixture
def linked(tmp_path):
    """A chart in a repository, with a shared subchart beside it and a secret outside."""
    write(tmp_path, {"secret": b"hunter2"})
    write(tmp_path / "repository/shared", chart("shared"))
    return write(tmp_path / "repository/demo", chart(files={"charts/.keep": ""}))


def test_links_within_the_boundary_are_followed(linked):
    (linked / "charts/shared").symlink_to("../../shared")
    (linked / "copy").symlink_to("Chart.yaml")
    loaded = load(linked, linked.parent)
    assert [subchart.name for subchart in loaded.subcharts] == ["shared"]
    assert loaded.files == {"copy": chart()["Chart.yaml"]}


@pytest.mark.parametrize("name", ["file", "values.yaml", ".helmignore"])
def test_a_link_out_of_the_boundary_is_refused(linked, name):
    (linked / name).symlink_to("../../secret")
    with pytest.raises(NotAllowedError, match=f"{name}: is a link that leads out"):
        load(linked, linked.parent)


def test_a_link_cannot_leave_by_way_of_another(linked):
    (linked / "charts/shared").symlink_to("../../shared")
    (linked.parent / "shared/file").symlink_to("../../secret")
    with pytest.raises(NotAllowedError, match="charts/shared/file"):
        load(linked, linked.parent)


def test_a_link_may_lead_out_if_it_is_ignored_or_there_is_no_boundary(linked):
    (linked / "file").symlink_to("../../secret")
    assert load(linked).files == {"file": b"hunter2"}
    (linked / ".helmignore").write_text("file")
    assert "file" not in load(linked, linked.parent).files


@pytest.mark.parametrize(
    ("target", "message"),
    [("absent", "leads to no file"), ("link", "no such file"), (".", "a folder that holds it")],
)
def test_broken_and_circular_links(linked, target, message):
    (linked / "link").symlink_to(target)
    with pytest.raises(BuildError, match=f"link: .*{message}"):
        load(linked, linked.parent)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_being_read(linked):
    os.mkfifo(linked / "pipe")
    with pytest.raises(InputError, match="is not a regular file"):
        load(linked)
