"""Only the roots that a change can reach are built, and none is missed."""

import os
import random
from pathlib import Path

import pytest

import pykustomize
from pykustomize.commands import building
from pykustomize.commands.diff.reach import Reach
from pykustomize.kube.resource import ResourceId
from pykustomize.kustomize.session import Session
from pykustomize.options import checked_options
from tests.commands.diff.support import below, config, plain
from tests.support import chart, obj, write

COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
UNHASHED = "options: {disableNameSuffixHash: true}"
HOME = "helmGlobals: {chartHome: ../charts}\n"
TEMPLATE = config("c", k="V0", v="{{ .Values.v }}", f='{{ .Files.Glob "more/*" | len }}')
SUBCHART = config("sub", k="V0")
PATCH = config("b", p="V0")
OPTIONS = {"enable_helm": True, "helm_dependency_build": True}

# Each `V0` can be edited.
TREE = {
    **below("base", plain(config("b", k="V0"))),
    "part/kustomization.yaml": COMPONENT + "patches: [{path: patch.yaml}]",
    "part/patch.yaml": PATCH,
    "middle/kustomization.yaml": "resources: [../base]\ncommonAnnotations: {a: V0}",
    "top/kustomization.yaml": "resources: [../middle]\ncomponents: [../part]",
    "data/kustomization.yaml": f"configMapGenerator: [{{name: d, envs: [a.env], {UNHASHED}}}]",
    "data/a.env": "k=V0",
    **chart(TEMPLATE, values="v: V0", **{"more/a": ""}),
    "charts/app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n"
    "dependencies: [{name: sub, version: 1.0.0, repository: 'file://../../library/sub'}]",
    **chart(SUBCHART, "library/sub"),
    **chart(SUBCHART, "charts/far-2.0.0/far"),
    "library/linked.yaml": config("linked", k="V0"),
    "release/kustomization.yaml": HOME + "helmCharts: [{name: app}]",
    "override/kustomization.yaml": "resources: [../release]\n"
    "helmChartOverrides: [{name: app, valuesFiles: [values.yaml]}]",
    "override/values.yaml": "v: V0",
    "versioned/kustomization.yaml": HOME
    + "helmCharts: [{name: far, version: 2.0.0, repo: 'https://charts.invalid'}]",
    "inflated/kustomization.yaml": "generators: [chart.yaml]",
    "inflated/chart.yaml": obj(
        "HelmChartInflationGenerator", "a", api="builtin", rest="name: app\nchartHome: ../charts"
    ),
    "README.md": "V0",
}
UNRESTRICTED = {
    "far/kustomization.yaml": "resources: [../loose/b.yaml]\npatches: [{path: ../loose/p.yaml}]\n"
    f"configMapGenerator: [{{name: d, files: [k=../loose/a.txt], {UNHASHED}}}]",
    "far-config/kustomization.yaml": "resources: [../base]\ntransformers: [../loose/t.yaml]",
    "far-built/kustomization.yaml": "resources: [../base]\ntransformers: [../configs]",
    "configs/kustomization.yaml": "resources: [../loose/t.yaml]",
    "loose/t.yaml": obj("PatchTransformer", "a", api="builtin", rest="path: ../loose/q.yaml"),
    "loose/b.yaml": config("b", k="V0"),
    "loose/p.yaml": PATCH,
    "loose/q.yaml": PATCH,
    "loose/a.txt": "V0",
}
# None removes a file.
OTHER_EDITS = [
    {"charts/app/more/b": ""},
    {"charts/app/more/a": None},
    {"charts/app/.helmignore": "more/"},
    {"library/sub/templates/new.yaml": config("new", k=1)},
    below("new", plain(config(k=1))),
    {"above/kustomization.yaml": "resources: [../data]"},
    {"top/kustomization.yaml": None},
    {"top/kustomization.yaml": "resources: [../base]"},
    {"data/Chart.yaml": ""},
    {"override/kustomization.yaml": "resources: []"},
    {"data/kustomization.yaml": COMPONENT + "resources: []"},
]


def start(repository, is_restricted):
    files = TREE if is_restricted else TREE | UNRESTRICTED
    write(files)
    os.symlink("../../../library/linked.yaml", "charts/app/templates/linked.yaml")
    repository.commit()
    restrictor = "LoadRestrictionsRootOnly" if is_restricted else "LoadRestrictionsNone"
    return files, OPTIONS | {"load_restrictor": restrictor, "offline": True}


def full_build(options):
    """Return the roots, and the objects of each kustomization that is no Component."""
    builder = pykustomize.Builder(**options)
    files = Path().glob("*/kustomization.yaml")
    folders = [each.parent.name for each in files if COMPONENT not in each.read_text()]
    return set(builder.build_all()), {
        (folder, str(ResourceId.of(body))): body
        for folder in folders
        for body in builder.build(folder).resources
    }


def apply(edit):
    for name, text in edit.items():
        if text is None:
            Path(name).unlink(missing_ok=True)
        else:
            write({name: text})


@pytest.mark.parametrize("is_restricted", [True, False])
def test_random_edits_give_the_changes_of_two_full_builds(repository, is_restricted):
    files, options = start(repository, is_restricted)
    old_roots, old = full_build(options)
    edits = [{name: text.replace("V0", "V1")} for name, text in files.items() if "V0" in text]
    edits += OTHER_EDITS
    chance = random.Random(0)
    for chosen in [*([edit] for edit in edits), *(chance.sample(edits, 3) for _ in range(8))]:
        for edit in chosen:
            apply(edit)
        new_roots, new = full_build(options)
        expected = {
            (*key, "added" if key not in old else "changed" if key in new else "removed")
            for key in old | new
            if old.get(key) != new.get(key) and key[0] in old_roots | new_roots
        }
        repository.git("switch", "--quiet", "--force-create", "topic")
        head = repository.commit() if chance.random() < 0.3 else None
        if head:
            repository.git("switch", "--quiet", "main")
        diff = pykustomize.diff(base="main", head=head, recursive=True, **options)
        assert {change[:3] for change in diff.changes} == expected, chosen
        repository.git("switch", "--quiet", "--discard-changes", "main")
        repository.git("clean", "--quiet", "--force", "-d")


@pytest.mark.parametrize("is_restricted", [True, False])
def test_a_root_is_reached_by_each_path_that_its_build_asks_about(repository, is_restricted):
    _, options = start(repository, is_restricted)
    session, top = Session.start(checked_options(options)), os.path.realpath(".")
    asked = [
        (root, os.path.realpath(path))
        for root in pykustomize.Builder(**options).build_all()
        for _, path in building.build(session, root).reads.answers
    ]
    files = {(root, path) for root, path in asked if top in path and not os.path.isdir(path)}
    assert len(files) > 50
    assert [(root, path) for root, path in files if not Reach(session, {path}).includes(root)] == []


@pytest.mark.parametrize(
    "name, roots",
    [
        ("README.md", set()),
        ("data/a.env", {"data"}),
        ("part/patch.yaml", {"top"}),
        ("charts/far-2.0.0/far/values.yaml", {"versioned"}),
        ("library/linked.yaml", {"inflated", "override"}),
    ],
)
def test_other_roots_are_not_built(repository, monkeypatch, name, roots):
    files, options = start(repository, is_restricted=True)
    built, build = set(), building.build

    def noting(session, target, *more):
        built.add(os.path.basename(target))
        return build(session, target, *more)

    monkeypatch.setattr(building, "build", noting)
    write({name: files[name] + "\n"})
    pykustomize.diff(base="main", recursive=True, **options)
    assert built == roots


@pytest.mark.parametrize(
    "reference",
    [
        "../../a/Base 1",
        "'../../a/Base 1/'",
        "../../a/Base\n  1",
        r'"../../\x61/Base 1"',
        "../../.hidden",
        "../../ignored",
        "../../chart/inside",
        "../../link",
        "../../../outside",
        "../x/../../../outside",
        ".././../../outside",
        "nested",
    ],
)
def test_every_way_to_a_base_is_seen(repository, reference):
    write(below("top/a/Base 1", plain(config(k=1))) | {"top/chart/Chart.yaml": ""})
    ways = ["top/.hidden", "top/ignored", "top/chart/inside", "outside"]
    for way in ["top/b/root/nested"] if reference == "nested" else ways:
        base = Path(os.path.relpath("top/a/Base 1", way)).as_posix()
        write({f"{way}/kustomization.yaml": f"resources: [{base}]"})
    os.symlink("../outside", "top/link", target_is_directory=True)
    root = {"top/b/root/kustomization.yaml": f"resources:\n- {reference}"}
    repository.commit(root | {".gitignore": "ignored"})
    write(below("top/a/Base 1", plain(config(k=2))))
    changes = pykustomize.diff("top", base="main", recursive=True).changes
    assert "top/b/root" in {change.folder for change in changes}


def test_a_root_whose_reads_hold_is_built_once(repository, monkeypatch):
    repository.commit(below("app", plain(config(k=1))))
    write({"app/notes.txt": ""})
    built, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *given: built.append(given[1]) or build(*given))
    assert pykustomize.diff("app", base="main").to_text() == "No changes.\n"
    assert built == ["app"]


@pytest.mark.parametrize("name", ["İzmir", "\u212aelvin", "Größe", "東京"])
def test_a_base_may_have_any_name(repository, name):
    overlay = {"prod/kustomization.yaml": f"resources: [../{name}]"}
    repository.commit(below(name, plain(config(k=1))) | overlay)
    write(below(name, plain(config(k=2))))
    changes = pykustomize.diff(base="main", recursive=True).changes
    assert [each.folder for each in changes] == ["prod"]


def test_an_overlay_is_not_removed_by_being_listed(repository):
    overlay = "resources: [../base]\ncommonAnnotations: {mode: %s}"
    overlays = {f"{name}/kustomization.yaml": overlay % name for name in "ab"}
    base = below("base", plain(config(k=1)))
    repository.commit(base | overlays | {"top/kustomization.yaml": "resources: [../a]"})
    write({"top/kustomization.yaml": "resources: [../b]"})
    changes = pykustomize.diff(base="main", recursive=True).changes
    assert [(each.folder, each.change) for each in changes] == [("top", "changed")]
    repository.git("clone", "--quiet", ".", "../old")
    assert pykustomize.diff("../old", ".", recursive=True).changes == changes


def test_a_moving_ref_is_looked_up_once_for_both_sides(repository, monkeypatch, tmp_path):
    repository.git("init", "--quiet", "--initial-branch=main", "../remote")
    with monkeypatch.context() as inside:
        inside.chdir("../remote")
        pinned = repository.commit(plain(config(k=1)))
        repository.commit(plain(config(k=2)))
    entry = f"resources: ['{(tmp_path / 'remote').as_uri()}?ref=%s']"
    repository.commit(
        {"a/kustomization.yaml": entry % pinned, "b/kustomization.yaml": entry % "main"}
    )
    write({"a/kustomization.yaml": entry % "main", "b/notes.txt": ""})
    diff = pykustomize.diff(base="main", recursive=True, cache_dir=tmp_path / "cache")
    assert [(each.folder, *each.fields[0][:3]) for each in diff.changes] == [("a", "data.k", 1, 2)]


def test_a_change_in_a_stand_in_reaches_its_users(repository):
    url = "https://git.invalid/a.git"
    repository.commit(
        {"a/kustomization.yaml": f"resources: [{url}]"} | below("b", plain(config(k=1)))
    )
    write(below("b", plain(config(k=2))))
    assert len(pykustomize.diff("a", base="main", source={url: "b"}).changes) == 1
