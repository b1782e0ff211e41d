"""What is in a Flux source's artifact, and how its files are named."""

import json
import os
from pathlib import Path

import pytest

import pykustomize
from tests.commands.check.trees import check_sketches
from tests.gitops.support import (
    OWN_SOURCE,
    config_map,
    flux,
    follow,
    kustomization,
    named,
    names,
    release,
)
from tests.support import chart, obj, write

MADE = {"kind": "ExternalArtifact", "name": "made", "namespace": "flux-system"}


def own_source(**spec):
    return flux("GitRepository", "flux-system", url="https://git.test/own", **spec)


def generator(*copies, **more):
    copy = [{"from": f"@own/{a}", "to": f"@artifact/{b}"} | dict(*rest) for a, b, *rest in copies]
    artifacts = [{"name": "made", "copy": copy}]
    spec = {"sources": [OWN_SOURCE | {"alias": "own"}], "artifacts": artifacts} | more
    api = "source.extensions.fluxcd.io/v1beta1"
    return obj("ArtifactGenerator", "g", "flux-system", api, f"spec: {json.dumps(spec)}")


def generated(*copies, **more):
    return generator(*copies, **more) + kustomization("apps", ".", sourceRef=MADE)


@pytest.mark.parametrize(
    ("ignore_files", "expected"),
    [
        ({}, "a b c"),
        ({".sourceignore": "# comment\nb.yaml"}, "hidden a c"),
        ({".sourceignore": "/*\n!/apps/deep/"}, "b c"),
        ({".sourceignore": "apps/**/*.yaml", "apps/deep/.sourceignore": "!/c.yaml"}, "c"),
        ({"elsewhere/.sourceignore": "x"}, "hidden a b c"),
        ({".sourceignore": "*a" * 12 + "*b*", f"apps/{'a' * 100}": ""}, "hidden a b c"),
    ],
)
def test_ignored_files_are_not_in_the_source(ignore_files, expected):
    paths = {"hidden": ".github/x", "a": "a", "b": "deep/b", "c": "deep/c"}
    write({f"apps/{path}.yaml": config_map(name) for name, path in paths.items()} | ignore_files)
    assert names(follow(kustomization("apps")))[1:] == expected.split()


def test_ignoring_reaches_charts():
    write(chart(obj("Pod", "p")) | {".sourceignore": "templates/"})
    assert names(follow(release())) == ["web"]


def test_links_are_left_out_with_a_warning():
    write({"apps/own.yaml": config_map("own"), "common/c.yaml": config_map("linked")})
    os.symlink(Path("../common/c.yaml"), "apps/c.yaml")
    os.symlink(Path("../common"), "apps/folder", target_is_directory=True)
    result = follow(kustomization("apps"))
    assert names(result) == ["apps", "own"]
    assert "apps/c.yaml" in str(result.warnings)
    for listed in ("c.yaml", "folder/c.yaml"):
        write({"apps/kustomization.yaml": f"resources: [{listed}]"})
        with pytest.raises(pykustomize.InputError, match="does not exist") as caught:
            follow(kustomization("apps"))
        assert "is a link" in str(caught.value.__notes__)


def test_a_sparse_checkout_has_the_paths_that_start_as_listed():
    write({f"apps/{name}/x.yaml": config_map(name) for name in ("db", "web", "web-old")})
    write({".sourceignore": "x.yaml"})  # not checked out either
    result = follow(own_source(sparseCheckout=["./apps/web"]) + kustomization("apps"))
    assert names(result)[2:] == ["web", "web-old"]
    with pytest.raises(pykustomize.InputError, match="apps/we does not exist"):
        follow(own_source(sparseCheckout=["apps/we"]) + kustomization("apps"))


@pytest.mark.parametrize(
    ("copies", "origins"),
    [
        ([("apps/a/**", "a/"), ("apps/b", "")], ["apps/a/x.yaml", "apps/b/y.yaml"]),
        ([("apps/a/x.yaml", "z.yaml")], ["apps/a/x.yaml"]),
        ([("apps/*/y.yaml", "to/")], ["apps/b/y.yaml"]),
    ],
)
def test_an_artifact_generator_copies_files(copies, origins):
    write({"apps/a/x.yaml": obj("Pod", "x"), "apps/b/y.yaml": obj("Pod", "y")})
    write({"apps/a/notes.yaml": "no: object", "apps/other.yaml": obj("Pod", "other")})
    result = follow(generated(*((a, b, {"exclude": ["notes.*"]}) for a, b in copies)))
    assert [result.origin(each) for each in result.resources[2:]] == origins


@pytest.mark.parametrize(
    ("exclude", "expected"),
    [("b", "a"), ("**/c/**", "a b"), ("b/*.yaml", "a c"), ("apps/{a,b}.yaml", "b c")],
)
def test_an_artifact_generator_excludes_files(exclude, expected):
    write({f"apps/{path}.yaml": obj("Pod", path[-1]) for path in ("a", "b/b", "b/c/c")})
    assert names(follow(generated(("apps/**", "", {"exclude": [exclude]}))))[2:] == expected.split()


def test_an_artifact_generator_merges_files():
    write({"a.yaml": config_map("c", a="1", b="1"), "b.yaml": "data: {b: '2'}"})
    copies = [(f"{name}.yaml", "c.yaml", {"strategy": "Merge"}) for name in "ab"]
    assert named(follow(generated(*copies)), "c")["data"] == {"a": "1", "b": "2"}


def test_a_path_pattern_is_refused():
    with pytest.raises(pykustomize.InputError, match="pathPattern is not supported"):
        follow(generated(artifacts=[{"name": "{app}"}], pathPattern="@own/apps/{app}"))


INCLUDE = {"repository": {"name": "flux-system"}, "fromPath": "apps", "toPath": "laid-in"}
INCLUDING = own_source() + flux(
    "GitRepository", "outer", url="https://git.test/outer", include=[INCLUDE]
)


@pytest.mark.parametrize(
    "cluster",
    [
        generated(("apps/r.yaml", "renamed.yaml")),
        INCLUDING
        + kustomization("apps", "laid-in", sourceRef={"kind": "GitRepository", "name": "outer"}),
    ],
    ids=["generator", "include"],
)
def test_a_finding_behind_a_copy_is_in_the_real_file(cluster):
    text = release(values={"tpyo": 1})
    write(chart(config_map("c", a="{{ .Values.a }}"), values="a: b") | {"outer/x": ""})
    write({"cluster/all.yaml": cluster})
    source = {"https://git.test/outer": "outer"}
    for comment, expected in (
        ("", [("apps/r.yaml", 7)]),
        (" # pykustomize: ignore[unused-value]", []),
    ):
        write({"apps/r.yaml": text.rstrip() + comment})
        found = check_sketches("cluster", follow=True, source=source)
        assert [(each.file, each.line) for each in found] == expected
    read = pykustomize.build("cluster", follow=True, source=source).files_read
    assert [path for path in read if not os.path.exists(path)] == []


def test_a_chart_that_was_put_together_names_its_real_files():
    write(chart(config_map("c", a="{{ .Values.a }}"), values="a: b"))
    write({"prod/values.yaml": "# for prod\na: c", "prod/more.yaml": config_map("more")})
    copies = [("charts/app/**", ""), ("prod/more.yaml", "templates/")]
    cluster = generator(*copies, ("prod/values.yaml", "values.yaml", {"strategy": "Merge"}))
    write({"cluster/all.yaml": cluster + release(chartRef=MADE)})
    result = pykustomize.build("cluster", follow=True)
    origins = [result.origin(named(result, name)) for name in ("c", "more")]
    assert origins == ["charts/app/templates/all.yaml", "prod/more.yaml"]
    (field,) = pykustomize.explain("cluster", "ConfigMap/c", "data.a", follow=True)
    assert "file='prod/values.yaml', line=2" in repr(field)


def test_an_error_behind_a_copy_is_in_the_real_file():
    write({"apps/r.yaml": obj("Pod", "p", rest="spec: a: b")})
    with pytest.raises(pykustomize.InputError) as caught:
        follow(generated(("apps/r.yaml", "renamed.yaml")))
    assert (caught.value.file, caught.value.line) == ("apps/r.yaml", 6)
