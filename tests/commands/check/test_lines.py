"""A finding's line is one that the user can edit, and `explain` agrees with it."""

from pathlib import Path

import pytest

import pykustomize
from tests.commands.check.trees import check, check_sketches
from tests.gitops.support import kustomization, release
from tests.sources.samples import tgz_of
from tests.support import TESTDATA, chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

WRONG_TREES = [tree for tree in sorted(TESTDATA.glob("mistakes/*/*")) if "+" not in tree.name]
# These are about a setting that had no effect or is missing, which is a step of no field.
WITHOUT_A_STEP = {"ignored-patch", "ineffective-null", "missing-crd", "split-release"}
SERVICE = obj("Service", "db", "prod")
CLIENT = obj("ConfigMap", "client", "prod", rest="data:\n  host: {}")
STALE = "db.test.svc"


def lines_in_history(builder, tree, finding):
    histories = builder.explain(tree, finding.object, finding.field)
    steps = [step for history in histories for step in history.steps]
    return {(each.file, each.line) for step in steps for each in (step, *(step.values or ()))}


def lines_of_block(finding):
    """Return the finding's line, and those that are nested in it."""
    first, *rest = Path(finding.file).read_text().splitlines()[finding.line - 1 :]
    depth = len(first) - len(first.lstrip())
    inner = [len(line) - len(line.lstrip(" -")) > depth for line in rest] + [False]
    return {(finding.file, finding.line + more) for more in range(inner.index(False) + 1)}


@pytest.mark.parametrize("tree", WRONG_TREES, ids=lambda tree: tree.name)
def test_a_findings_line_is_a_step_of_its_fields_history(tree):
    builder = pykustomize.Builder(enable_helm=True)
    built = builder.build(tree)
    kinds = {"release", *(each["kind"] for each in built.resources)}
    findings = builder.check(tree, all=True)
    assert findings and all(Path(each.file).is_file() and each.line for each in findings)
    for finding in findings:
        is_unlisted = finding.rule == "unlisted-file" or "nothing lists" in finding.message
        if finding.object.split()[0] not in kinds or finding.rule in WITHOUT_A_STEP or is_unlisted:
            continue
        history = lines_in_history(builder, tree, finding)
        if len(builder.explain(tree, finding.object, finding.field)) == 1:
            assert (finding.file, finding.line) in history
        else:  # a mapping or a list, whose steps are those of the fields in it
            assert lines_of_block(finding) & history


def places(findings):
    return [(each.file, each.line) for each in findings]


def test_a_replacement_is_blamed_and_not_the_line_that_it_overwrote():
    target = "{select: {name: client}, fieldPaths: [data.host]}"
    replacement = f"- sourceValue: {STALE}\n  targets: [{target}]"
    files = {"a.yaml": SERVICE + CLIENT.format("db.prod.svc")}
    found = check(f"resources: [a.yaml]\nreplacements:\n{replacement}", files)
    assert places(found) == [("kustomization.yaml", 3)]


@pytest.mark.parametrize(
    ("printed", "entry", "place"),
    [
        ("{{ .Values.host }}", f"  valuesInline:\n    host: {STALE}", ("kustomization.yaml", 4)),
        ("{{ .Values.host }}", "", ("charts/app/values.yaml", 1)),
        (STALE, "", ("charts/app/templates/all.yaml", 15)),
    ],
)
def test_a_charts_field_is_blamed_on_the_value_or_else_the_template(printed, entry, place):
    files = chart(SERVICE + CLIENT.format(printed), values=f"host: {STALE}")
    assert places(check(f"helmCharts:\n- name: app\n{entry}", files)) == [place]
    silenced = f"helmCharts:\n- name: app  # pykustomize: ignore[wrong-namespace]\n{entry}"
    assert check(silenced, files) == []


def test_a_template_that_the_user_cannot_edit_is_blamed_on_the_entry():
    files = chart(SERVICE + CLIENT.format(STALE), "inner")
    files = chart("") | {
        "charts/app/charts/inner.tgz": tgz_of({name: text.encode() for name, text in files.items()})
    }
    [finding] = check("helmCharts:\n- name: app", files)
    assert (finding.file, finding.line) == ("kustomization.yaml", 2)
    assert "templates/all.yaml:15" in finding.message


def test_one_template_line_gives_one_finding():
    client = CLIENT.format(STALE).replace("client", "{{ .Release.Name }}")
    entries = ", ".join(f"{{name: app, releaseName: {name}}}" for name in "abc")
    files = chart(client) | {"a.yaml": SERVICE}
    [finding] = check(f"resources: [a.yaml]\nhelmCharts: [{entries}]", files)
    assert finding.message.endswith("(and likewise for 2 others)")


@pytest.mark.parametrize("comment", ["", "  # pykustomize: ignore[unused-value]"])
def test_a_value_in_a_flux_patch_that_a_kustomize_patch_put_there(comment):
    patch = f"""\
resources: [all.yaml]
patches:
- target: {{kind: Kustomization}}
  patch: |
    - op: add
      path: /spec/patches
      value:
      - target: {{kind: HelmRelease}}
        patch: |
          - op: add
            path: /spec/values
            value:
              size: 2
              sise: 3{comment}
"""
    files = chart(obj("ConfigMap", "c", rest="data: {size: '{{ .Values.size }}'}"))
    files |= {"cluster/all.yaml": kustomization("apps"), "apps/a.yaml": release()}
    write(files | {"cluster/kustomization.yaml": patch})
    builder = pykustomize.Builder(follow=True)
    findings = builder.check("cluster", ignore=["invalid-object"])
    assert places(findings) == ([] if comment else [("cluster/kustomization.yaml", 14)])
    for finding in findings:
        assert lines_in_history(builder, "cluster", finding) == {(finding.file, finding.line)}


def test_a_file_beside_the_working_folder_has_one_spelling(monkeypatch):
    base = {"base/kustomization.yaml": "resources: [a.yaml]"}
    base["base/a.yaml"] = SERVICE + CLIENT.format(STALE)
    write(base | {"overlay/kustomization.yaml": "resources: [../base]"})
    monkeypatch.chdir("overlay")
    result, [finding] = pykustomize.build(), check_sketches()
    [history] = pykustomize.explain(".", result.resources[0], finding.field)
    files = result.origin(result.resources[0]), finding.file, history.steps[0].file
    assert files == ("../base/a.yaml",) * 3
