import pytest

from pykustomize import BuildError, LimitError, limits
from tests.gitops.argo.support import application_set, cluster_secret, own_source
from tests.gitops.support import follow
from tests.support import obj

FILES = {"app/a.yaml": obj("ConfigMap", "a"), "rows.yaml": "[a]"}
GO = {"goTemplate": True}
STRICT = GO | {"goTemplateOptions": ["missingkey=error"]}


def listed(*names, **more):
    return {"list": {"elements": [{"name": name} | more for name in names]}}


def combined(kind, *generators, **more):
    return {kind: {"generators": generators} | more}


def generated(result):
    return [r["metadata"]["name"] for r in result.resources if r["kind"] == "Application"]


@pytest.mark.parametrize(
    ("generator", "spec", "message"),
    [
        ({"pullRequest": {}}, {}, "the pullRequest generator is not supported"),
        (combined("matrix", listed("a"), {"plugin": {}}), {}, "plugin generator is not supported"),
        (combined("matrix", {}, listed("a")), {}, "exactly one generator"),
        ({"list": []}, {}, "must be a mapping"),
        (listed("a", "a"), {}, "two Applications named a"),
        (listed(""), {}, 'the name "", which Kubernetes refuses'),
        (listed("a"), {"name": "{{typo}}"}, 'the name "{{typo}}"'),
        (listed("a", count=1), {}, "count must be text"),
        ({"git": {}}, {}, "needs a repoURL, and directories or files"),
        (combined("matrix", listed("a")), {}, "exactly two generators"),
        (combined("matrix", listed("a"), listed("b")), {}, "different values for name"),
        (combined("merge", listed("a"), listed("b")), {}, "needs mergeKeys"),
        (combined("merge", listed("a", "a"), listed(), mergeKeys=["name"]), {}, "the same name"),
        (listed("a") | {"selector": {"matchExpressions": [{"key": "a"}]}}, {}, "the operator"),
        (listed("a"), GO, 'function "name"'),
        (listed("a"), STRICT | {"name": "{{ .absent }}"}, "nothing gives .absent"),
        (listed("a", m={}), STRICT | {"name": '{{ .m.x | default "d" }}'}, "nothing gives .x"),
        (listed("a"), GO | {"name": '{{ fromYaml "[" }}'}, "fromYaml"),
        (listed("a"), GO | {"name": "{{ slugify 1 }}"}, "it takes a name"),
        (listed("a"), GO | {"goTemplateOptions": ["strict"]}, "strict is not one of"),
        (listed("a"), {"templatePatch": "[a]"}, "must be a mapping"),
    ],
)
def test_a_failure_names_the_set(generator, spec, message):
    with pytest.raises(BuildError) as raised:
        follow(application_set(generator, **spec), FILES)
    assert str(raised.value).startswith("cluster/all.yaml:7: ApplicationSet argocd/set: ")
    assert message in raised.value.message


def test_a_file_of_parameters_holds_mappings():
    git = {"repoURL": own_source()["repoURL"], "files": [{"path": "rows.yaml"}]}
    with pytest.raises(BuildError, match=r"rows\.yaml: .*a mapping, or a list of mappings"):
        follow(application_set({"git": git}), FILES)


def test_an_entry_may_have_no_generator_or_several():
    result = follow(application_set({}, listed("a") | {"clusters": {}}), FILES)
    assert generated(result) == ["a", "in-cluster"]


def first_application(cluster):
    result = follow(cluster, FILES, keep_going=True)
    return next(each for each in result.resources if each["kind"] == "Application")


@pytest.mark.parametrize(
    ("spec", "value", "name"),
    [
        ({}, "{{stage}}-{{server}}", "prod-https://kubernetes.default.svc"),
        (GO, "{{ .stage }}", "prod"),
        (GO, "{{ .name }}", "in-cluster"),
        (STRICT, "{{ .name }}", "in-cluster"),
        (GO, "{{ .stage }}-{{ .name }}", "<no value>-in-cluster"),
    ],
)
def test_the_second_values_of_a_matrix_see_the_first_row(spec, value, name):
    first = {"list": {"elements": [{"stage": "prod"}]}}
    matrix = combined("matrix", first, {"clusters": {"values": {"v": value}}})
    tag = "{{ .values.v }}" if spec else "{{values.v}}"
    template = {"metadata": {"name": "a", "annotations": {"v": tag}}}
    made = first_application(application_set(matrix, template=template, **spec))
    assert made["metadata"]["annotations"]["v"] == name


def test_empty_parts_of_a_generators_template_yield_only_to_the_sets():
    def template(labels, values, **spec):
        source = {"helm": {"valuesObject": values}}
        return {"metadata": {"name": "a", "labels": labels}, "spec": {"source": source} | spec}

    generator = listed("a")
    generator["list"]["template"] = template({"a": "", "b": ""}, {}, syncPolicy={"automated": {}})
    made = first_application(application_set(generator, template=template({"a": "x"}, {"v": 1})))
    expected = template({"a": "x", "b": ""}, {}, syncPolicy={"automated": {}})
    assert (made["metadata"]["labels"], made["spec"]) == ({"a": "x", "b": ""}, expected["spec"])


def test_a_row_with_no_parameters_gets_the_template_as_it_stands():
    template = {"metadata": {"name": "a", "labels": {"k": "{{ .k }}"}}}
    made = first_application(application_set({"list": {"elements": [{}]}}, template=template, **GO))
    assert made["metadata"] == template["metadata"] | {"namespace": "argocd"}


@pytest.mark.parametrize(
    ("generator", "spec"),
    [
        (listed("a", big="x" * 1000), {"templatePatch": "{{big}}" * 100}),
        (listed("a", big="x" * 1000), GO | {"name": "{{ .big }}" * 100}),
        (listed("a", **{"k" * 1000: list(range(100))}), GO),
        (listed(*"abcdefghij"), {"template": {"metadata": {"name": "{{name}}"}, "x": [0] * 200}}),
    ],
    ids=["tags", "go", "keys", "nodes"],
)
def test_what_a_set_makes_meets_a_limit(monkeypatch, generator, spec):
    monkeypatch.setattr(limits, "GENERATED_CHARACTERS", 50_000)
    with pytest.raises(LimitError, match="add up past the limit of 50,000 characters"):
        follow(application_set(generator, **spec), FILES)


def test_rows_meet_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "GENERATOR_ROWS", 3)
    matrix = combined("matrix", listed("a", "b"), {"list": {"elements": [{}, {}]}})
    with pytest.raises(BuildError, match="more rows than the limit of 3"):
        follow(application_set(matrix), FILES)


def test_without_cluster_secrets_a_warning_says_what_to_supply():
    result = follow(application_set({"clusters": {}}), FILES)
    assert generated(result) == ["in-cluster"]
    (warning,) = result.warnings
    assert "no cluster Secret is at hand" in warning


def test_a_cluster_secret_may_come_from_a_generated_application():
    result = follow(application_set({"clusters": {}}), {"app/a.yaml": cluster_secret("far", "x")})
    assert (generated(result), result.warnings) == (["far", "in-cluster"], [])
