"""`helmChartOverrides`, the warning about a split release, and `--source`."""

import pytest

import pykustomize
from pykustomize import DownloadError, InputError, NotAllowedError, ResourceError
from tests.sources.samples import chart_archive
from tests.support import build, chart, namespaces, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

PROBE = obj(
    "ConfigMap",
    "{{ .Release.Name }}",
    rest="data: {size: '{{ .Values.size }}', in: {{ .Release.Namespace }}, "
    "kube: {{ .Capabilities.KubeVersion }}}",
)
CHART = chart(PROBE, "base/charts/app", "size: 1")
ENTRY = "helmCharts: [{name: app, releaseName: r}]"
PINNED = "helmCharts: [{name: app, releaseName: r, namespace: web}]"
COMPONENT = "kind: Component\n"


def over(base, fields, files=None, **options):
    files = CHART | {"base/kustomization.yaml": base} | (files or {})
    return build(f"resources: [base]\n{fields}", files, **options)


def override(fields):
    return f"helmChartOverrides: [{{releaseName: r, {fields}}}]"


@pytest.mark.parametrize(
    "base",
    [
        ENTRY,
        "helmChartInflationGenerator: [{chartName: app, releaseName: r}]",
        "generators: ['{apiVersion: builtin, kind: HelmChartInflationGenerator, "
        "metadata: {name: g}, name: app, releaseName: r}']",
    ],
)
@pytest.mark.parametrize("policy", ["consistent", "upstream"])
def test_every_form_of_entry_can_be_overridden(base, policy):
    fields = override("namespace: prod, kubeVersion: 1.20.0, valuesInline: {size: 2}")
    result = over(base, fields, helm_namespace_policy=policy)
    assert result.resources[0]["data"] == {"size": "2", "in": "prod", "kube": "v1.20.0"}
    assert [(r.name, r.namespace) for r in result.releases] == [("r", "prod")]


def test_a_kustomization_beats_its_components_and_a_later_component_an_earlier():
    files = {
        f"c{size}/kustomization.yaml": COMPONENT + override(f"valuesInline: {{size: {size}}}")
        for size in (2, 3)
    }
    listed = "components: [c2, c3]\n"
    assert over(ENTRY, listed, files).resources[0]["data"]["size"] == "3"
    own = override("valuesInline: {size: 4}")
    assert over(ENTRY, listed + own, files).resources[0]["data"]["size"] == "4"


def test_an_override_does_not_reach_a_sibling_base():
    files = {"other/kustomization.yaml": override("skipTests: true")}
    files |= CHART | {"base/kustomization.yaml": ENTRY}
    with pytest.raises(ResourceError, match=r"other/kustomization.yaml:1: .* no chart is within"):
        build("resources: [base, other]", files)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("{version: 1.0.0}", "needs a releaseName, or the name of a chart"),
        ("{releaseName: r, name: ap}", "the nearest are {releaseName: r, name: app}"),
        ("{releaseName: r, valuesFile: a}", 'the nearest known field is "valuesFiles"'),
        ("{releaseName: r, createNamespace: true}", "nothing gives the release a namespace"),
        ("{releaseName: r, valuesFiles: [gone.yaml]}", "gone.yaml does not exist"),
    ],
)
def test_a_bad_override_is_blamed(fields, message):
    with pytest.raises(pykustomize.BuildError) as caught:
        over(ENTRY, f"helmChartOverrides:\n- {fields}")
    assert message in caught.value.message
    assert (caught.value.file, caught.value.line) == ("kustomization.yaml", 3)


def test_an_override_turns_the_created_namespace_on_and_off():
    created = over(PINNED, override("createNamespace: true, namespace: prod"))
    assert namespaces(created) == {"prod": None, "r": "prod"}
    base = PINNED.replace("}]", ", createNamespace: true, namespaceMetadata: {labels: {a: b}}}]")
    assert namespaces(over(base, override("createNamespace: false"))) == {"r": "web"}


def test_a_patch_in_the_base_follows_a_release_that_an_override_pins():
    patch = "patches: [{target: {namespace: web}, patch: '- {op: add, path: /a, value: b}'}]"
    [resource] = over(f"namespace: web\n{ENTRY}\n{patch}", override("namespace: prod")).resources
    assert (resource["metadata"]["namespace"], resource["a"]) == ("prod", "b")


def test_only_the_final_version_is_asked_for():
    base = "helmCharts: [{name: web, releaseName: r, repo: 'https://a.invalid', version: 1.0.0}]"
    with pytest.raises(DownloadError, match=r"lacks chart web 2\.0\.0 from https://b.invalid;"):
        over(base, override("version: 2.0.0, repo: 'https://b.invalid'"), offline=True)


def test_the_error_of_a_release_names_its_overrides():
    with pytest.raises(InputError, match=r"release r, overridden at kustomization.yaml:2"):
        over(ENTRY, override("kubeVersion: junk"))


def test_another_version_of_a_local_chart_is_not_ignored_in_silence():
    [warning] = over(ENTRY, override("version: 2.0.0")).warnings
    assert warning.startswith("kustomization.yaml:2: version 2.0.0 is asked for, but base/charts")


def test_the_error_of_a_chart_names_the_release():
    files = chart("{{ required 'give a size' .Values.size }}".replace("'", '"'))
    entries = (
        "- {name: app, releaseName: a, valuesInline: {size: '#'}}\n- {name: app, releaseName: b}"
    )
    with pytest.raises(
        pykustomize.ChartError, match=r"in the release b, from kustomization.yaml:3"
    ):
        build(f"helmCharts:\n{entries}", files)


SECRET = {"base/s.yaml": obj("Secret", "s"), "base/web.yaml": obj("Secret", "s", "web")}
TOGETHER = f"namespace: web\nresources: [s.yaml]\n{PINNED}"


@pytest.mark.parametrize(
    ("base", "fields", "is_split"),
    [
        (TOGETHER, "namespace: prod", True),
        (TOGETHER, "components: [move]", True),
        (f"resources: [web.yaml]\n{PINNED}", "namespace: prod", True),
        (f"resources: [web.yaml]\ncomponents: [../move]\n{PINNED}", "", True),
        (
            f"namespace: web\nresources: [s.yaml]\n{ENTRY}\n{override('namespace: web')}",
            "namespace: prod",
            True,
        ),
        (TOGETHER, "namespace: web", False),
        (TOGETHER, "components: [move]\nnamespace: web", False),
        (TOGETHER, f"namespace: prod\n{override('namespace: prod')}", False),
        (TOGETHER, "namespace: prod\n" + override("namespace: ''"), False),
        (TOGETHER, f"namespace: prod\n{override('namespace: web')}", False),
        (f"resources: [s.yaml]\n{PINNED}", "namespace: prod", False),
        (f"namespace: other\nresources: [web.yaml]\n{PINNED}", "namespace: prod", False),
    ],
)
def test_a_split_release_is_a_warning(base, fields, is_split):
    files = SECRET | {"move/kustomization.yaml": f"{COMPONENT}namespace: prod"}
    warnings = over(base, fields, files).warnings
    assert ["helmChartOverrides" in warning for warning in warnings] == [True] * is_split


@pytest.mark.parametrize(("own", "is_split"), [("web", True), ("other", False)])
def test_the_namespace_option_splits_a_release_of_the_root(own, is_split):
    root = f"namespace: {own}\nresources: [s.yaml]\n{PINNED}"
    result = build(root, chart(PROBE) | {"s.yaml": obj("Secret", "s")}, namespace="prod")
    assert len(result.warnings) == is_split


@pytest.mark.parametrize(
    "reference",
    [
        "https://example.com/org/repo//base?ref=v1",
        "https://user@EXAMPLE.com/org/repo.git/base",
        "https://example.com/org/repo/base",
        "git@example.com:org/repo.git//base",
        "ssh://git@example.com:22/org/repo//base",
    ],
)
def test_a_folder_stands_for_a_git_repository_whose_chart_is_overridden(reference):
    write({f"clone/{path}": text for path, text in CHART.items()})
    write({"clone/base/kustomization.yaml": ENTRY})
    root = f"resources: ['{reference}']\n{override('valuesInline: {size: 2}')}"
    result = build(root, source={"https://example.com/org/repo": "clone"}, offline=True)
    assert (result.resources[0]["data"]["size"], result.warnings) == ("2", [])
    assert result.origin(result.resources[0]) == "clone/base/charts/app/templates/all.yaml"


def test_a_folder_that_stands_for_a_repository_has_its_bounds():
    write({"clone/kustomization.yaml": "resources: [../mine]", "mine/kustomization.yaml": ENTRY})
    with pytest.raises(NotAllowedError, match="outside the repository"):
        build("resources: ['https://a.invalid/b/c.git']", source={"https://a.invalid/b/c": "clone"})


def test_a_folder_stands_for_a_chart_whatever_its_version():
    write(CHART)
    root = "helmCharts: [{name: web, repo: 'https://a.invalid/charts/', version: 9.0.0}]"
    source = {"https://a.invalid/charts/web": "base/charts/app", "https://a.invalid/typo": "base"}
    result = build(root, source=source)
    assert [(r.version, r.repository) for r in result.releases] == [
        ("1.0.0", "https://a.invalid/charts/")
    ]
    assert result.warnings == ["source is not used: nothing here comes from https://a.invalid/typo"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (["https://a.invalid/b/c"], "must have the form URL=PATH"),
        (["https://a.invalid/b/c?ref=v1=here"], "leave the subfolder and the ref out"),
        (["https://a.invalid/b/c=gone"], "gone, which is no folder"),
    ],
)
def test_a_bad_source(source, message):
    with pytest.raises(InputError, match=message):
        build("resources: ['https://a.invalid/b/c.git']", source=source)


@pytest.mark.parametrize("url", ["https://a.invalid/b/c/d.yaml", "https://a.invalid/d?ref=main"])
def test_a_file_stands_for_a_url(url):
    write({"saved.yaml": obj("ConfigMap", "saved")})
    result = build(f"resources: ['{url}']", source={url: "saved.yaml"}, offline=True)
    assert (result.resources[0]["metadata"]["name"], result.warnings) == ("saved", [])


def test_an_archive_stands_for_a_chart(empty_folder):
    (empty_folder / "web.tgz").write_bytes(chart_archive())
    entry = "{name: web, repo: 'https://a.invalid', valuesFile: charts/web/values-large.yaml}"
    source = {"https://a.invalid/web": "web.tgz"}
    result = build(f"helmCharts: [{entry}]", source=source, offline=True)
    assert (result.resources[0]["data"]["size"], result.warnings) == ("large", [])


def test_a_values_file_inside_a_chart_comes_from_the_folder_that_stands_for_it():
    entry = "{name: web, repo: 'https://a.invalid', valuesFile: charts/web/big.yaml}"
    files = CHART | {"base/charts/app/big.yaml": "size: 9"}
    source = {"https://a.invalid/web": "base/charts/app"}
    result = build(f"helmCharts: [{entry}]", files, source=source, offline=True)
    assert result.resources[0]["data"]["size"] == "9"
