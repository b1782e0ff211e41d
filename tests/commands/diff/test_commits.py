"""Reading commits."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import pykustomize
from pykustomize.kustomize.batch import workers
from tests.commands.diff.support import below, charted, config, fields, objects, plain
from tests.platforms import not_on_windows
from tests.support import chart, obj, write

OLD, NEW = below("app", plain(config(k=1))), below("app", plain(config(k=2)))
CHANGE = {"data.k": (1, 2)}
WITH_FILE = {"app/kustomization.yaml": "configMapGenerator: [{name: a, files: [a.txt]}]"}


def diff(*folders, base="main", **keywords):
    return pykustomize.diff(*folders or ["app"], base=base, enable_helm=True, **keywords)


def test_the_old_side_is_the_merge_base(repository):
    repository.commit(OLD)
    repository.git("branch", "topic")
    repository.commit(below("app", plain(config(k=9))))
    repository.git("switch", "--quiet", "topic")
    repository.commit(NEW)
    assert fields(diff()) == CHANGE
    write(below("app", plain(config(k=3))))
    assert fields(diff()) == {"data.k": (1, 3)}
    shutil.rmtree("app")
    [field] = diff(head="topic").changes[0].fields
    assert field[:5] == ("data.k", 1, 2, "app/all.yaml", 7)


def test_it_runs_from_any_folder(repository, monkeypatch):
    repository.commit(OLD)
    write(NEW)
    monkeypatch.chdir("app")
    assert objects(diff(".")) == [(".", "ConfigMap settings", "changed")]
    monkeypatch.chdir("../..")
    assert diff("repository/app").changes[0].fields[0].file == "repository/app/all.yaml"


def test_nothing_is_written(repository):
    def snapshot():
        return {
            p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in Path().rglob("*")
        }

    repository.commit(OLD | {"other": "x"})
    write(NEW)
    os.utime("other", (1, 1))  # git status would now refresh the index
    before = snapshot()
    assert fields(diff()) == CHANGE and diff(head="HEAD").changes == []
    assert snapshot() == before


def test_roots_come_and_go(repository):
    repository.commit(OLD)
    os.rename("app", "moved")
    expected = [("app", "ConfigMap settings", "removed"), ("moved", "ConfigMap settings", "added")]
    assert objects(diff(".", recursive=True)) == objects(diff("app", "moved")) == expected
    with pytest.raises(pykustomize.InputError, match="no kustomization to build in typo"):
        diff("typo")


def test_a_renamed_object_is_another_object(repository):
    repository.commit(OLD)
    write({"app/kustomization.yaml": "resources: [all.yaml]\nnamespace: a"})
    assert [change.change for change in diff().changes] == ["added", "removed"]


def test_a_failure_names_its_commit(repository):
    commit = repository.commit(below("app", plain("kind: [")))
    write(NEW)
    with pytest.raises(
        pykustomize.InputError, match=f"all.yaml:1: at {commit[:12]}, the merge"
    ) as e:
        diff()
    assert "The change ends this failure" in e.value.message


def test_where_both_sides_fail_the_new_one_is_reported(repository):
    repository.commit(below("app", plain("kind: [")))
    write({"app/kustomization.yaml": "resources: [gone.yaml]"})
    [failure] = diff(keep_going=True).failures
    assert failure.message == "app/gone.yaml does not exist"


@pytest.mark.parametrize("keyword", ["base", "head"])
@pytest.mark.parametrize(
    "ref, message",
    [
        ("--output=x", "is not the name of a branch"),
        ("none", "git knows no branch"),
        ("", "git knows"),
    ],
)
def test_bad_refs(repository, keyword, ref, message):
    repository.commit(OLD)
    with pytest.raises(pykustomize.InputError, match=message):
        diff(**{keyword: ref})


def test_outside_a_repository(empty_folder):
    with pytest.raises(pykustomize.InputError, match="base needs a git repository"):
        diff()


def test_a_shallow_clone_is_told_what_to_fetch(repository, monkeypatch):
    repository.commit(OLD)
    repository.git("branch", "start")
    repository.commit(NEW)
    flags = "--quiet", "--depth=1", "--no-single-branch"
    repository.git("clone", *flags, Path.cwd().as_uri(), "../clone")
    monkeypatch.chdir("../clone")
    with pytest.raises(pykustomize.InputError, match="git fetch --unshallow"):
        diff(base="origin/start")


def test_links_are_those_of_the_commit(repository):
    write(below("one", plain(config(k=1))) | below("two", plain(config(k=2))))
    write({"app/kustomization.yaml": "resources: [../way/current]", "way/keep": ""})
    os.symlink("../one", "way/current", target_is_directory=True)
    os.symlink("loop", "loop")
    repository.commit()
    os.remove("way/current")
    os.symlink("../two", "way/current", target_is_directory=True)
    assert fields(diff()) == CHANGE


def test_a_folder_that_became_a_link_has_only_its_old_files(repository):
    more = {"templates/more.yaml": config("more", k=1)}
    repository.commit(below("app", charted(config(k=1))) | chart(config(k=1), "shared/app", **more))
    shutil.rmtree("app/charts/app")
    os.symlink("../../shared/app", "app/charts/app", target_is_directory=True)
    assert objects(diff()) == [("app", "ConfigMap more", "added")]


def test_a_base_outside_the_repository_is_on_both_sides(repository):
    write(below("../outside", plain(config(k=1))))
    repository.commit({"app/kustomization.yaml": "resources: [../../outside]"})
    write({"app/kustomization.yaml": "resources: [../../outside]\ncommonAnnotations: {a: b}"})
    assert list(fields(diff())) == ["metadata.annotations.a"]


def test_an_ignored_chart_is_on_both_sides(repository):
    tree = below("app", charted(config(k="{{ .Values.k }}"), values="k: 1"))
    repository.commit(tree | {".gitignore": "charts/"})
    write({"app/kustomization.yaml": "helmCharts: [{name: app, valuesInline: {k: 2}}]"})
    result = diff()
    assert fields(result) == CHANGE
    assert result.warnings == ["git ignores app/charts, so both sides take it as it is now"]


@pytest.mark.parametrize("new_file", [".gitkeep", "_notes.md"])
def test_a_new_file_beside_ignored_ones_adds_only_itself(repository, new_file):
    vendored = chart(config("sub", k=1), "app/charts/app/charts/sub")
    repository.commit(below("app", charted(config(k=1))) | vendored | {".gitignore": "sub/"})
    write(chart(config("other", k=1), "app/charts/app/charts/other"))
    write({f"app/charts/app/charts/{new_file}": ""})
    assert objects(diff()) == [("app", "ConfigMap other", "added")]


def test_what_is_ignored_in_a_new_root_came_with_it(repository):
    repository.commit(OLD | {".gitignore": "charts/"})
    write(below("new", charted(config(k=1))))
    assert objects(diff("new", follow=True)) == [("new", "ConfigMap settings", "added")]


@pytest.mark.parametrize("head, is_checked_out", [(None, True), ("HEAD", True), ("HEAD", False)])
def test_each_commit_has_its_own_attributes(repository, head, is_checked_out):
    start = repository.commit(WITH_FILE | {"app/a.txt": "a\n"})
    repository.commit({".gitattributes": "*.txt text eol=crlf"})
    if is_checked_out:
        os.remove("app/a.txt")
        repository.git("checkout", "--", "app")
    assert fields(diff(base=start, head=head))["data.[a.txt]"] == ("a\n", "a\r\n")


def test_offline_nothing_is_fetched_into_a_partial_clone(repository, monkeypatch):
    start = repository.commit(OLD)
    repository.commit(NEW)
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.git("clone", "--quiet", "--filter=blob:none", Path.cwd().as_uri(), "../clone")
    monkeypatch.chdir("../clone")
    packs = sorted(Path(".git/objects/pack").iterdir())
    with pytest.raises(pykustomize.InputError, match="the partial clone lacks a file"):
        diff(base=start, offline=True)
    assert sorted(Path(".git/objects/pack").iterdir()) == packs
    assert fields(diff(base=start)) == CHANGE


def test_line_endings_are_those_of_a_checkout(repository):
    repository.commit(WITH_FILE | {"app/a.txt": "a\r\n", ".gitattributes": "*.txt text eol=crlf"})
    write({"app/a.txt": "a\r\nb\r\n"})
    assert fields(diff())["data.[a.txt]"] == ("a\r\n", "a\r\nb\r\n")


@not_on_windows("the filter is a Unix program")
def test_filters_run_as_in_a_checkout(repository):
    repository.git("config", "filter.turn.clean", "tr ab ba")
    repository.git("config", "filter.turn.smudge", "tr ab ba")
    repository.commit(WITH_FILE | {"app/a.txt": "a", ".gitattributes": "*.txt filter=turn"})
    write({"app/a.txt": "aa"})
    assert fields(diff())["data.[a.txt]"] == ("a", "aa")


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_overlooks(repository, flag):
    repository.commit(OLD)
    repository.git("update-index", flag, "app/all.yaml")
    write(NEW)
    assert fields(diff()) == CHANGE


def test_a_sparse_checkout_removes_no_root(repository):
    start = repository.commit(OLD | below("other", plain(config(k=1))))
    repository.commit(below("other", plain(config(k=2))))
    repository.git("sparse-checkout", "set", "app")
    assert diff(".", base=start, recursive=True).changes == []
    assert fields(diff(".", base=start, head="HEAD", recursive=True)) == CHANGE


def test_a_submodule_is_at_the_commit_that_each_side_names(repository, monkeypatch):
    repository.git("init", "--quiet", "vendor")
    with monkeypatch.context() as inside:
        inside.chdir("vendor")
        repository.commit(OLD)
    start = repository.commit({"app/kustomization.yaml": "resources: [../vendor/app]"})
    write(below("vendor", NEW))
    assert fields(diff()) == CHANGE
    repository.git("-C", "vendor", "commit", "--quiet", "--all", "--message=change")
    repository.commit()
    assert fields(diff(base=start)) == fields(diff(base=start, head="HEAD")) == CHANGE
    os.rename("vendor/.git", "../gone")
    repository.git("init", "--quiet", "vendor")
    with pytest.raises(pykustomize.InputError, match="the submodule vendor lacks its commit"):
        diff(base=start, head="HEAD")


@not_on_windows("the function is a script")
def test_a_function_runs_as_the_commit_has_it(repository):
    def script(value):
        write({"tools/make": f"#!{sys.executable}\nprint({config(k=value)!r})"})
        os.chmod("tools/make", 0o755)

    function = "  annotations:\n    config.kubernetes.io/function: 'exec: {path: ../tools/make}'"
    script(1)
    repository.commit(
        {
            "app/kustomization.yaml": "generators: [make.yaml]",
            "app/make.yaml": obj("Make", "a", api="x/v1", rest=function),
        }
    )
    script(2)
    assert fields(diff(enable_alpha_plugins=True, enable_exec=True)) == CHANGE


def flux_object(name):
    spec = f"spec: {{path: ./{name}, sourceRef: {{kind: GitRepository, name: flux-system}}}}"
    return obj("Kustomization", name, "flux-system", "kustomize.toolkit.fluxcd.io/v1", spec)


def test_followed_objects_are_grouped_by_their_owner(repository):
    repository.commit(OLD | below("cluster", plain(flux_object("app"))))
    write(NEW)
    result = diff("cluster", follow=True)
    assert [(each.owner, each.fields[0].file) for each in result.changes] == [
        ("Kustomization flux-system/app", "app/all.yaml")
    ]
    assert "\ncluster, from Kustomization flux-system/app\n" in result.to_text()


def test_what_a_failed_object_deploys_does_not_count_as_removed(repository):
    tree = OLD | below("above", plain(flux_object("app"))) | below("gone", plain(config("a", k=1)))
    repository.commit(tree | below("cluster", plain(flux_object("above") + flux_object("gone"))))
    write(below("above", plain("kind: [")) | below("cluster", plain(flux_object("above"))))
    result = diff("cluster", follow=True, keep_going=True)
    assert [each.object for each in result.changes] == [
        "Kustomization flux-system/gone",
        "ConfigMap a",
    ]
    assert len(result.failures) == 1


def test_workers_give_the_same_changes(repository, command, monkeypatch):
    roots = {f"{name}/kustomization.yaml": "resources: [../app]" for name in "abcd"}
    repository.commit(OLD | roots)
    write(NEW)
    alone = command("diff", "--base=main", "--recursive", "--jobs=1")
    monkeypatch.setattr(workers, "_SECONDS_TO_MEASURE", -1)
    monkeypatch.setattr(workers, "_SECONDS_THAT_PAY_FOR_PROCESSES", -1)
    assert command("diff", "--base=main", "--recursive", "--jobs=2") == alone
    assert alone[1].startswith("4 objects in 4 roots")
