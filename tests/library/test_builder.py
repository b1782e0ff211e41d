"""The Builder, and the library as a typed, documented API."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import pykustomize
from pykustomize import Builder, InputError, limits
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from tests.support import ROOT, TESTDATA, chart, environment, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

K = "kustomization.yaml"
CHANGES_ITS_VALUES = obj(
    "ConfigMap",
    "c",
    rest="data: {size: '{{ .Values.size }}', in: {{ .Release.Namespace }}}"
    '{{ $_ := set .Values "size" 0 }}',
)
TREE = chart(CHANGES_ITS_VALUES, "base/charts/app", "size: 1") | {
    f"base/{K}": "commonLabels: {a: b}\nresources: [r.yaml]\nhelmCharts: [{name: app}]",
    "base/r.yaml": "# first\n" + obj("Secret", "s").removeprefix("---\n"),
    f"a/{K}": "namespace: a\nnamePrefix: a-\nresources: [../base]",
    f"b/{K}": "namespace: b\nresources: [../base]",
}


@pytest.mark.parametrize("capacity", [limits.CACHED_PARSE_BYTES, 1000])
def test_one_build_leaves_nothing_for_the_next(monkeypatch, capacity):
    monkeypatch.setattr(limits, "CACHED_PARSE_BYTES", capacity)
    write(TREE)
    builder = Builder(enable_helm=True)
    for target in "abab":
        result, fresh = builder.build(target), pykustomize.build(target, enable_helm=True)
        assert (result.to_yaml(), result.warnings) == (fresh.to_yaml(), fresh.warnings)
        assert result.files_read == fresh.files_read
        result.resources[1]["metadata"].clear()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("base/r.yaml", "name: s", "name: t"),
        (f"base/{K}", "a: b", "a: c"),
        ("base/charts/app/values.yaml", "1", "2"),
        ("base/charts/app/templates/all.yaml", "in:", "at:"),
    ],
)
def test_a_change_is_seen_though_size_and_time_stay(file, old, new):
    write(TREE)
    builder, status = Builder(enable_helm=True), os.stat(file)
    before = builder.build("a").to_yaml()
    write({file: TREE[file].replace(old, new)})
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert before != builder.build("a").to_yaml() == Builder(enable_helm=True).build("a").to_yaml()


def test_one_builder_serves_many_threads():
    write(TREE)
    builder, names = Builder(enable_helm=True), [f"n{number}" for number in range(64)]
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda name: builder.build("b", namespace=name), names)
    assert [r.resources[0]["data"] for r in results] == [{"size": "1", "in": n} for n in names]


def test_build_all_gives_each_root_and_writes_it(empty_folder):
    write({f"repo/{path}": text for path, text in TREE.items()})
    results = Builder(enable_helm=True, output="out").build_all("repo")
    assert list(results) == ["repo/a", "repo/b"]
    assert (empty_folder / "out/b/manifests.yaml").read_text() == results["repo/b"].to_yaml()


def test_build_all_tries_every_root():
    builder = Builder(enable_helm=True, files=TREE | {f"0/{K}": "a: b", f"z/{K}": "c: d"})
    with pytest.raises(InputError, match='unknown field "a"') as caught:
        builder.build_all()
    assert [note.split(" failed")[0] for note in caught.value.__notes__] == [
        "The root 0",
        "The root z",
    ]
    failures = {}
    assert list(builder.build_all(on_error=failures.__setitem__)) == ["a", "b"]
    assert list(failures) == ["0", "z"]


def test_a_result_has_a_repr_and_lines():
    result = pykustomize.build("a", enable_helm=True, files=TREE)
    assert repr(result) == "<Result: 2 resources, 1 warning>"
    assert [(result.origin(r), result.line(r)) for r in result.resources] == [
        ("base/charts/app/templates/all.yaml", None),
        ("base/r.yaml", 2),
    ]


@pytest.mark.parametrize("function", [Builder, pykustomize.check, Builder().build])
def test_a_misspelt_keyword_is_refused(function):
    with pytest.raises(TypeError, match="'enable_hlem'; the nearest is 'enable_helm'"):
        function(enable_hlem=True)


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda: pykustomize.build("a"), "enable_helm=True"),
        (lambda: pykustomize.build({"resources": ["../x.yaml"]}), 'load_restrictor="Load'),
        (lambda: pykustomize.render_chart("old"), "pass kube_version"),
        (lambda: pykustomize.render_chart("old", create_namespace=True), "create_namespace=True"),
        (lambda: pykustomize.render_chart("old", values={"a": {1, 2}}), "values.a is a set"),
        (lambda: pykustomize.render_chart("old", release_name=1), "release_name must be text"),
    ],
)
def test_an_error_names_the_keyword(call, keyword, monkeypatch):
    old = {"old/Chart.yaml": "apiVersion: v2\nname: old\nversion: 1.0.0\nkubeVersion: <1.0"}
    write({f"work/{path}": text for path, text in (TREE | old).items()} | {"x.yaml": ""})
    monkeypatch.chdir("work")
    with pytest.raises(pykustomize.BuildError) as caught:
        call()
    assert keyword in caught.value.message
    assert "--" not in caught.value.message


def test_a_record_checks_its_keywords_and_shares_no_default():
    class Sample(Record):
        names: "list[str]"

    Sample(Place("")).names.append("a")
    assert Sample(Place("")).names == []
    assert Sample.read({"names": ["b"]}, Place("")).names == ["b"]
    with pytest.raises(TypeError, match="Sample has no field nmaes"):
        Sample(Place(""), nmaes=[])


def documented():
    for name in pykustomize.__all__:
        public = getattr(pykustomize, name)
        yield pytest.param(public, id=name)
        for member, method in vars(public).items() if inspect.isclass(public) else ():
            if inspect.isfunction(method) and not member.startswith("_"):
                yield pytest.param(method, id=f"{name}.{member}")


@pytest.mark.parametrize("public", list(documented()))
def test_a_docstring_names_each_parameter_and_its_example_runs(public, empty_folder):
    text = inspect.getdoc(public)
    parameters = inspect.signature(public).parameters if inspect.isfunction(public) else {}
    assert text and [name for name in parameters if name != "self" and name not in text] == []
    shutil.copytree(TESTDATA / "example", empty_folder, dirs_exist_ok=True)
    examples = doctest.DocTestParser().get_doctest(text, {"pykustomize": pykustomize}, "", "", 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


MISTYPED = """
import pykustomize

pykustomize.check(["a", "b"], ignore=["unused-patch"], enable_helm=True)
pykustomize.check(enable_hlem=True)  # type: ignore[call-arg]
pykustomize.build(reorder="lagacy")  # type: ignore[arg-type]
pykustomize.Builder(load_restrictor="none")  # type: ignore[arg-type]
pykustomize.biuld()  # type: ignore[attr-defined]
"""


def test_the_documented_examples_pass_mypy_and_mistakes_do_not():
    pytest.importorskip("mypy")
    write({"mistyped.py": MISTYPED})
    for page in ROOT.glob("docs/*.md"):
        blocks = re.findall(r"^```pycon\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        examples = doctest.DocTestParser().get_examples("\n".join(blocks))
        write({f"page_{page.stem.replace('-', '_')}.py": "".join(e.source for e in examples)})
    process = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "."],
        capture_output=True,
        text=True,
        env=environment(MYPYPATH=str(ROOT), MYPY_CACHE_DIR=str(ROOT / ".mypy_cache" / "examples")),
    )
    assert process.returncode == 0, process.stdout


FORKS = """
import os, signal, sys, threading, time
import pykustomize

builder = pykustomize.Builder(enable_helm=True)

def build():
    return builder.build("a").resources

def build_for_ever():
    while True:
        build()

sys.setswitchinterval(1e-5)
threading.Thread(target=build_for_ever, daemon=True).start()
for _ in range(20):
    # The first forks come while the thread still imports what a chart needs.
    time.sleep(0.005)
    if (child := os.fork()) == 0:
        signal.alarm(30)
        os._exit(len(build()) != 2)
    if os.waitpid(child, 0)[1]:
        os._exit(1)
os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_forked_while_a_thread_builds_can_build():
    write(TREE)
    assert subprocess.run([sys.executable, "-c", FORKS], env=environment()).returncode == 0
