"""`helm show`, `pull`, `repo` and `dependency`. The expected output is helm 4.2.0's."""

import io
import os
import sys
from pathlib import Path

import pytest

from tests.charts.support import files_below, write_chart
from tests.helm.support import dependency
from tests.sources.samples import PASSWORD, chart_archive, index_of, publish
from tests.sources.servers import basic, guarded
from tests.support import write

UPDATE = (
    "Hang tight while we grab the latest from your chart repositories...\n"
    '...Successfully got an update from the "ours" chart repository\n'
    "Update Complete. ⎈Happy Helming!⎈\n"
)


@pytest.fixture
def added(site, helm):
    publish(site, ("1.0.0", "1.1.0"))
    assert helm("repo", "add", "ours", site.url) == '"ours" has been added to your repositories\n'


def test_show(helm):
    files = {"values.yaml": "# kept\na: 1\n", "README.md": "Hello", "crds/a.yaml": "kind: A\n"}
    write_chart("app", files, unknown=1, dependencies=[dependency("db")])
    parts = {
        "chart": (
            'apiVersion: v2\ndependencies:\n- name: db\n  repository: ""\n  version: 1.0.0\n'
            "name: app\nversion: 1.0.0\n\n"
        ),
        "values": "# kept\na: 1\n\n",
        "readme": "Hello\n",
        "crds": "---\nkind: A\n\n",
    }
    assert {part: helm("show", part, "app") for part in parts} == parts
    assert helm("inspect", "all", "app") == "{chart}---\n{values}---\n{readme}{crds}".format(
        **parts
    )


def test_the_list_of_repositories(added, site, helm, refusal):
    assert "already exists with the same configuration" in helm("repo", "add", "ours", site.url)
    assert "(ours) already exists" in refusal("repo", "add", "ours", f"{site.url}/other")
    assert helm("repo", "ls") == f"NAME\t{'URL':{len(site.url)}}\nours\t{site.url}\n"
    assert helm("repo", "list", "-o", "json") == f'[{{"name":"ours","url":"{site.url}"}}]\n'
    assert helm("repo", "rm", "ours") == '"ours" has been removed from your repositories\n'
    assert helm("repo", "list", "-o", "yaml") == "[]\n"
    assert "no repositories found" in refusal("repo", "update")


def test_what_is_no_repository_is_not_added(site, helm, refusal):
    site.routes["/index.yaml"] = b"<html></html>"
    assert "is not the index of a chart repository" in refusal("repo", "add", "ours", site.url)
    assert helm("repo", "list", "-o", "json") == "[]\n"


def test_a_login_is_kept_for_its_owner_alone(site, helm, monkeypatch):
    publish(site)
    site.routes = {path: guarded(r, basic(f"me:{PASSWORD}")) for path, r in site.routes.items()}
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{PASSWORD}\r\n"))
    config = "--repository-config=own/list.yaml"
    helm("repo", "add", "ours", site.url, "--username=me", "--password-stdin", config)
    assert "version: 1.0.0" in helm("template", "ours/web", config)
    assert os.name == "nt" or os.stat("own/list.yaml").st_mode & 0o777 == 0o600


def test_the_newest_version_is_the_newest_that_was_saved(added, site, helm, command):
    publish(site, ("1.0.0", "1.1.0", "1.2.0"))
    assert "version: 1.1.0" in helm("template", "ours/web")
    assert helm("repo", "update") == UPDATE
    assert "version: 1.2.0" in helm("template", "ours/web")
    site.routes.clear()
    status, output, _ = command("helm", "repo", "update")
    assert (status, "...Unable to get an update" in output) == (1, True)


def test_pull(added, site, helm, refusal):
    assert helm("pull", "ours/web") == helm("pull", f"{site.url}/web-1.0.0.tgz") == ""
    assert files_below(".") == {f"web-{v}.tgz": chart_archive("web", v) for v in ("1.0.0", "1.1.0")}
    unpack = ["pull", "web", "--repo", site.url, "--untar", "-d", "a", "--untardir", "b"]
    helm(*unpack)
    assert "version: 1.1.0" in Path("a/b/web/Chart.yaml").read_text()
    assert "already exists" in refusal(*unpack)


def test_pull_writes_through_no_link(added, site, helm, refusal):
    Path("elsewhere").mkdir()
    Path("elsewhere/mine").write_bytes(b"mine")
    os.symlink("elsewhere", "web", target_is_directory=True)
    assert "is a link" in refusal("pull", f"{site.url}/web-1.0.0.tgz", "--untar")
    os.symlink("elsewhere/mine", "web-1.0.0.tgz")
    helm("pull", f"{site.url}/web-1.0.0.tgz")
    assert files_below("elsewhere") == {"mine": b"mine"}


def test_an_index_names_the_file_but_not_its_folder_and_its_digest_is_not_checked(site, helm):
    site.routes["/index.yaml"] = index_of([("web", "1.0.0", "..%2Fother.tgz", "a" * 64)])
    site.fallback = chart_archive()
    helm("pull", "web", "--repo", site.url)
    assert list(files_below(".")) == ["other.tgz"]
    assert site.paths.count("/index.yaml") == 1


def test_update_then_build(added, site, helm, command):
    write_chart("app", dependencies=[dependency("web", repository="@ours", version="^1")])
    write({"app/charts/old-1.0.0.tgz": chart_archive("old"), "app/charts/.keep": ""})
    saving = f"Saving 1 charts\nDownloading web from repo {site.url}\nDeleting outdated charts\n"
    assert helm("dependency", "update", "app") == UPDATE + saving
    assert sorted(files_below("app/charts")) == [".keep", "web-1.1.0.tgz"]
    before = files_below("app")
    os.remove("app/charts/web-1.1.0.tgz")
    publish(site, ("1.1.0", "1.2.0"))
    assert helm("dependency", "build", "app") == UPDATE + saving
    assert files_below("app") == before
    write_chart("app", dependencies=[dependency("web", repository="@ours", version="^1.1")])
    assert "Chart.lock: the lock file is out of sync" in command("helm", "dep", "build", "app")[2]


def test_a_failed_update_changes_nothing(added, command):
    write_chart("app", dependencies=[dependency(n, repository="@ours") for n in ("web", "gone")])
    before = files_below("app")
    assert command("helm", "dependency", "update", "app")[0] == 1
    assert files_below("app") == before


def test_the_lock_has_helms_digest_and_template_can_update(helm):
    imports = [{"parent": "p", "child": "c"}]
    lib = dependency("lib", repository="file://../lib", version=">0", import_values=imports)
    write_chart("app", dependencies=[lib])
    write_chart("lib")
    output = helm("template", "--dependency-update", "app")
    assert output.startswith(
        "Saving 1 charts\nDeleting outdated charts\n---\n# Source: app/charts/lib/"
    )
    assert Path("app/Chart.lock").read_text().partition("generated")[0] == (
        "dependencies:\n- name: lib\n  repository: file://../lib\n  version: 1.0.0\n"
        "digest: sha256:7ad184f5608161dfe4072555554c19cc75c6cb94004c156d04133761229d8db6\n"
    )


def test_list(helm):
    names = {"web": "1.x", "db": "2.x", "lib": "1.0.0", "gone": "1.0.0"}
    write_chart("app", dependencies=[dependency(n, version=v) for n, v in names.items()])
    write({f"app/charts/{name}-1.0.0.tgz": chart_archive(name) for name in ("web", "db", "odd")})
    write_chart("app/charts/lib")
    assert helm("dependency", "list", "app") == (
        "NAME\tVERSION\tREPOSITORY\tSTATUS       \n"
        "web \t1.x    \t          \tok           \n"
        "db  \t2.x    \t          \twrong version\n"
        "lib \t1.0.0  \t          \tunpacked     \n"
        "gone\t1.0.0  \t          \tmissing      \n\n"
        f'WARNING: "{Path("app/charts/odd-1.0.0.tgz")}" is not in Chart.yaml.\n'
    )
