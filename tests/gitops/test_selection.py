"""`skip` and `only`."""

import pytest

import pykustomize
from pykustomize import InputError
from tests.gitops.argo.support import application
from tests.gitops.support import config_map, flux, follow, kustomization, named, names, release
from tests.sources.samples import Repository
from tests.support import chart, obj, write

SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}
CLUSTER = kustomization("infra") + kustomization("apps", postBuild=SETTINGS)
FILES = {
    "infra/a.yaml": config_map("settings", colour="red"),
    "apps/a.yaml": release("web", values={"colour": "${colour}"}) + release("db"),
} | chart(
    obj("ConfigMap", "of-{{ .Release.Name }}", rest="data: {c: '{{ .Values.colour }}'}"),
    "charts/app",
)


def deployed(result):
    return set(names(result)) - {"infra", "apps"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"only": ["HelmRelease/web"]}, "web db of-web"),
        ({"only": ["helmrelease/apps/w*"]}, "web db of-web"),
        ({"only": ["Kustomization/apps"]}, "web db of-web of-db"),
        ({"only": ["*/infra", "*/db"]}, "settings web db of-db"),
        ({"skip": ["HelmRelease"]}, "settings web db"),
        ({"skip": ["Kustomization/apps"]}, "settings"),
        ({"skip": ["*/db"], "only": ["HelmRelease"]}, "web db of-web"),
    ],
)
def test_what_is_chosen_comes_with_what_leads_to_it(options, expected):
    assert deployed(follow(CLUSTER, FILES, **options)) == set(expected.split())


@pytest.mark.parametrize("options", [{"only": ["*/web"]}, {"skip": ["*/infra"]}])
def test_what_is_left_out_is_still_looked_into(options):
    assert named(follow(CLUSTER, FILES, **options), "of-web")["data"] == {"c": "red"}


def test_what_is_left_out_is_counted_and_named_and_so_is_an_idle_pattern():
    warnings = follow(CLUSTER, FILES, only=["*/web", "HelmRelease/wbe"]).warnings
    assert warnings[-2:] == [
        "2 followed objects left out by only: HelmRelease apps/db, Kustomization flux-system/infra",
        "only matches no followed object with HelmRelease/wbe",
    ]


def test_a_diff_says_what_it_left_out(tmp_path_factory, monkeypatch):
    repository = Repository(tmp_path_factory.mktemp("git") / "own")
    repository.commit(FILES | {"cluster/all.yaml": CLUSTER})
    monkeypatch.chdir(repository.folder)
    write({"charts/app/templates/more.yaml": obj("ConfigMap", "more")})
    diff = pykustomize.diff("cluster", base="HEAD", follow=True, skip=["*/web", "*/db"])
    assert diff.left_out == ["HelmRelease apps/web", "HelmRelease apps/db"]
    assert "No changes in what was built. Left out: 2 followed objects." in diff.to_markdown()
    assert "not compared: what comes from HelmRelease apps/web, " in diff.to_text()


def test_a_failure_that_is_left_out_stops_nothing_and_only_tells_of_it():
    cluster = CLUSTER + application(plugin={})
    assert "could not be built" not in str(follow(cluster, FILES, skip=["Application"]).warnings)
    warnings = follow(cluster, FILES, only=["HelmRelease"]).warnings
    assert "what Application argocd/app would deploy could not be built" in str(warnings)


def test_nothing_is_downloaded_for_what_is_skipped(site):
    source = {"kind": "HelmRepository", "name": "far"}
    cluster = flux("HelmRepository", "far", "apps", url=site.url)
    cluster += release(chart={"spec": {"chart": "web", "sourceRef": source}})
    cluster += application(repoURL=site.url, chart="web", path="")
    follow(cluster, skip=["*"])
    assert site.requests == []


@pytest.mark.parametrize("pattern", ["", "Application/", "a/b/c/d"])
def test_a_malformed_pattern(pattern):
    with pytest.raises(InputError, match="is not of the form KIND"):
        follow(CLUSTER, FILES, skip=[pattern])
