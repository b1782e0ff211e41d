"""Whole builds with remote charts and files."""

import json
import os
import random
import subprocess
import sys

import pytest

import pykustomize
from pykustomize.errors import BuildError, DownloadError
from tests.sources.samples import (
    PASSWORD,
    chart_archive,
    config_map,
    data_of,
    files_in,
    index_of,
    publish,
    write_files,
)
from tests.sources.servers import basic, guarded

WEB = {"web": {"size": "small", "version": "1.0.0"}}
LARGE = {"web": {"size": "large", "version": "1.0.0"}}


def with_chart(repo, **fields):
    return {"helmCharts": [{"name": "web", "repo": repo, "version": "1.0.0", **fields}]}


@pytest.fixture(params=["repository", "registry"])
def repo(request, site):
    publish(site)
    return site.url if request.param == "repository" else request.getfixturevalue("registry").repo


def test_a_chart_builds_and_then_builds_offline_with_the_tree_untouched(repo, build, tree):
    with pytest.raises(DownloadError, match=rf"offline.* lacks chart web 1\.0\.0 from {repo}"):
        build(with_chart(repo), offline=True)
    assert data_of(build(with_chart(repo))) == WEB
    assert data_of(build(with_chart(repo), offline=True)) == WEB
    assert os.listdir(tree) == ["kustomization.yaml"]


@pytest.mark.parametrize(
    "fields",
    [
        {"valuesFile": "charts/web-1.0.0/web/values-large.yaml"},
        {"valuesFile": "charts/web/values-large.yaml", "version": ""},
        {"valuesFile": "charts/web-1.0.0/web/values-large.yaml", "valuesInline": {"other": 1}},
        {"additionalValuesFiles": ["charts/web-1.0.0/web/values-large.yaml"]},
        {"valuesFile": "{site}/large.yaml"},
    ],
)
def test_values_from_the_chart_or_a_url(site, build, tree, fields):
    publish(site)
    site.routes["/large.yaml"] = b"size: large\n"
    fields = json.loads(json.dumps(fields).replace("{site}", site.url))
    assert data_of(build(with_chart(site.url, **fields))) == LARGE
    assert os.listdir(tree) == ["kustomization.yaml"]


def test_a_chart_under_chart_home_is_not_downloaded(site, build, tree):
    files = {
        "Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
        "values.yaml": "a: b\n",
        "templates/a.yaml": config_map("local", a="b"),
    }
    write_files(tree / "charts/web-1.0.0/web", files)
    assert (list(data_of(build(with_chart(site.url)))), site.requests) == (["local"], [])


def test_the_charts_of_all_bases_share_one_index(site, build, tree):
    publish(site, names=["a", "b"])
    write_files(tree, {f"{n}/kustomization.yaml": with_chart(site.url, name=n) for n in "ab"})
    assert list(data_of(build({"resources": ["a", "b"]}))) == ["a", "b"]
    assert site.paths.count("/index.yaml") == 1


def test_render_chart_takes_a_repo(repo, cache):
    result = pykustomize.render_chart("web", repo=repo, version="1.0.0", cache_dir=str(cache))
    assert data_of(result) == WEB


@pytest.mark.parametrize("folder", ["{home}/given", "given"])
def test_config_home_gives_the_credentials(site, build, home, monkeypatch, folder):
    monkeypatch.chdir(home)
    publish(site)
    site.routes = {p: guarded(route, basic(f"me:{PASSWORD}")) for p, route in site.routes.items()}
    entry = {"name": "r", "url": site.url, "username": "me", "password": PASSWORD}
    write_files(home, {"given/repositories.yaml": {"repositories": [entry]}})
    with pytest.raises(DownloadError, match=r"kustomization\.yaml.*401"):
        build(with_chart(site.url))
    settings = {"helmGlobals": {"configHome": folder.format(home=home)}}
    assert data_of(build(with_chart(site.url) | settings)) == WEB


def test_a_values_schema_may_refer_to_a_url(site, build):
    schema = json.dumps({"properties": {"size": {"$ref": f"{site.url}/size.json"}}})
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "web.tgz", "")])
    site.routes["/web.tgz"] = chart_archive(extra={"values.schema.json": schema})
    site.routes["/size.json"] = b'{"enum": ["small"]}'
    assert data_of(build(with_chart(site.url))) == WEB
    with pytest.raises(BuildError, match=r"(?s)size.*small"):
        build(with_chart(site.url, valuesInline={"size": "huge"}), offline=True)


def test_resources_patches_and_generator_files_by_url(site, build):
    operation = {"op": "add", "path": "/data/json", "value": "x"}
    site.routes["/a.yaml"] = json.dumps(config_map("a", own="x")).encode()
    site.routes["/merge.yaml"] = json.dumps(config_map("a", merged="x")).encode()
    site.routes["/ops.json"] = json.dumps([operation]).encode()
    site.routes |= {"/b.env": b"KEY=x\n", "/b.txt": b"x"}
    generated = {"name": "b", "envs": [f"{site.url}/b.env"], "files": [f"{site.url}/b.txt"]}
    kustomization = {
        "resources": [f"{site.url}/a.yaml"],
        "patches": [
            {"path": f"{site.url}/merge.yaml"},
            {"path": f"{site.url}/ops.json", "target": {"name": "a"}},
        ],
        "configMapGenerator": [generated | {"options": {"disableNameSuffixHash": True}}],
    }
    expected = {"a": {"own": "x", "merged": "x", "json": "x"}, "b": {"KEY": "x", "b.txt": "x"}}
    assert data_of(build(kustomization)) == data_of(build(kustomization, offline=True)) == expected


def test_an_openapi_schema_by_url(site, build, tree):
    def thing(name):
        head = {"apiVersion": "a.test/v1", "kind": "Thing", "metadata": {"name": "t"}}
        return head | {"items": [{"name": name}]}

    keyed = {"x-kubernetes-patch-merge-key": "name", "x-kubernetes-patch-strategy": "merge"}
    definition = {
        "properties": {"items": {"type": "array", "items": {"type": "object"}, **keyed}},
        "x-kubernetes-group-version-kind": [{"group": "a.test", "version": "v1", "kind": "Thing"}],
    }
    site.routes["/schema.json"] = json.dumps({"definitions": {"Thing": definition}}).encode()
    write_files(tree, {"a.yaml": thing("a"), "b.yaml": thing("b")})
    files = {"resources": ["a.yaml"], "patches": [{"path": "b.yaml"}]}
    (merged,) = build(files | {"openapi": {"path": f"{site.url}/schema.json"}}).resources
    assert merged["items"] == [{"name": "b"}, {"name": "a"}]


@pytest.mark.parametrize("path", ["/absent.yaml", "/org/repo/absent.yaml", "/bad.yaml"])
def test_a_failure_names_the_url_without_its_secrets(site, build, path):
    site.routes["/bad.yaml"] = b"a: [\n"
    with pytest.raises(BuildError) as caught:
        build({"resources": [f"{site.url_with(f'me:{PASSWORD}')}{path}?token={PASSWORD}"]})
    assert site.url + path in str(caught.value)
    assert PASSWORD not in str(caught.value)


def run_command(tree, *flags, stderr=subprocess.PIPE):
    main = "import sys; from pykustomize.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", main, "build", "--enable-helm", tree, *flags]
    folder = os.path.dirname(pykustomize.__path__[0])
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=stderr, text=True, cwd=folder)


def test_the_flags_for_the_cache(site, tree, cache, home):
    publish(site)
    write_files(tree, {"kustomization.yaml": with_chart(site.url)})
    refused = run_command(tree, "--cache-dir", cache, "--offline")
    assert (refused.returncode, refused.stdout, site.requests) == (1, "", [])
    assert "lacks chart web 1.0.0" in refused.stderr
    built = run_command(tree, "--cache-dir", cache)
    assert (built.returncode, built.stderr) == (0, "")
    assert run_command(tree, "--cache-dir", cache, "--offline").stdout == built.stdout != ""
    assert files_in(home) == []


def test_plain_http_reaches_a_registry_beyond_loopback(registry, build):
    kustomization = with_chart(f"oci://registry.test:{registry.port}/charts")
    with pytest.raises(DownloadError, match="use plain_http=True"):
        build(kustomization)
    assert data_of(build(kustomization, plain_http=True)) == WEB


def test_the_plain_http_flag(site, tree, monkeypatch):
    # The site stands in as a proxy, so the command looks no name up.
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, site.url)
    write_files(tree, {"kustomization.yaml": with_chart("oci://registry.test")})
    run_command(tree, "--plain-http")
    assert site.paths == ["http://registry.test/v2/web/manifests/1.0.0"]


def test_a_terminal_is_shown_progress(site, tree):
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")
    publish(site)
    write_files(tree, {"kustomization.yaml": with_chart(site.url)})
    screen, terminal = pty.openpty()
    with open(screen, "rb", 0) as shown, open(terminal, "wb", 0) as stderr:
        assert "downloading" not in run_command(tree, stderr=stderr).stdout
        stderr.write(b"end")
        assert b"downloading chart web 1.0.0" in shown.read(1000)


def test_a_stale_digest_names_the_flag_and_its_variable_works(site, tree, monkeypatch):
    publish(site, names=["web", "db"])
    site.routes["/db-1.0.0.tgz"] = chart_archive("db", extra={"README.md": "published again"})
    charts = [{"name": name, "repo": site.url} for name in ("web", "db")]
    write_files(tree, {"kustomization.yaml": {"helmCharts": charts}})
    assert "use --ignore-index-digest" in run_command(tree).stderr
    monkeypatch.setenv("PYKUSTOMIZE_IGNORE_INDEX_DIGEST", "true")
    assert "name: db" in run_command(tree).stdout


def test_no_message_shows_a_login_however_it_is_spelled(build):
    rng = random.Random(1)
    starts = ["https://", "http://", "HTTPS://", "oci://", "ssh://", "git::https://", "s3://"]
    ends = ["", "/a.yaml", "/org/repo//base?ref=v1", "/org/repo.git", f"/a?token={PASSWORD}"]
    fields = [
        lambda url: {"resources": [url]},
        lambda url: {"components": [url]},
        lambda url: {"patches": [{"path": url}]},
        lambda url: {"configMapGenerator": [{"name": "a", "envs": [url]}]},
        with_chart,
    ]
    for _ in range(300):
        password = PASSWORD.join(["", *rng.choices([*"/?#:%[ é", "//", "%2F", ""], k=3), ""])
        url = f"{rng.choice(starts)}me:{password}@a.test{rng.choice(ends)}"
        with pytest.raises(BuildError) as caught:
            build(rng.choice(fields)(url), offline=True)
        assert PASSWORD not in str(caught.value), url


def test_a_failed_download_is_blamed_on_its_own_release(site, tree, cache):
    publish(site)
    entries = [f"- {{name: web, repo: '{site.url}', version: {v}}}\n" for v in ("1.0.0", "9.0.0")]
    write_files(tree, {"kustomization.yaml": "helmCharts:\n" + "".join(entries)})
    with pytest.raises(DownloadError, match=r"9\.0\.0") as caught:
        pykustomize.build(tree, enable_helm=True, cache_dir=cache)
    assert caught.value.line == 3
