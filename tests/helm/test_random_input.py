"""Whatever a chart's files hold, the outcome is a rendering or a BuildError."""

import json
import random

import pytest

from pykustomize.errors import BuildError
from tests.helm.support import chart, dependency, render

ROUNDS = 300
SCALARS = [None, True, 0, -1, 1.5, 1e308, 10**30, "", "a", "c", "a.b", "#", "#/a", "%", "[", "é\0"]
SCALARS += ["urn:a", "//[", "object", "1.0.0", "http://json-schema.org/draft-04/schema"]
METADATA_KEYS = """name version apiVersion type kubeVersion dependencies alias condition tags
    import-values child parent annotations maintainers keywords generated"""
SCHEMA_KEYS = """$schema $id id $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef $defs a c type
    $recursiveAnchor properties patternProperties items prefixItems additionalItems contains enum
    minContains if then allOf not required dependencies pattern format multipleOf minimum maxLength
    exclusiveMinimum unevaluatedProperties unevaluatedItems propertyNames"""
VALUES_KEYS = "a b c global tags exports"


def tree(generator, keys, depth=3):
    count = generator.randint(0, 3)
    kind = generator.choice("ddls") if depth else "s"
    if kind == "s":
        return generator.choice(SCALARS)
    if kind == "l":
        return [tree(generator, keys, depth - 1) for _ in range(count)]
    return {key: tree(generator, keys, depth - 1) for key in generator.sample(keys.split(), count)}


def table(generator, keys):
    return {generator.choice(keys.split()): tree(generator, keys, generator.randint(0, 3))}


def text(generator, pieces):
    return "".join(generator.choices(pieces, k=generator.randint(1, 8)))


def metadata(generator):
    declared = [dependency("c") | table(generator, METADATA_KEYS)]
    fields = {"dependencies": declared} | table(generator, METADATA_KEYS)
    return chart(subcharts=[chart("c")], **fields)


def values(generator):
    imports = ["a", {"child": generator.choice("abc"), "parent": generator.choice(".abc")}]
    declared = [dependency("c", condition="a.b,c", tags=["a"], import_values=imports)]
    subchart = chart("c", values=table(generator, VALUES_KEYS))
    return chart(values=table(generator, VALUES_KEYS), subcharts=[subchart], dependencies=declared)


def schema(generator):
    inner = table(generator, SCHEMA_KEYS) | table(generator, SCHEMA_KEYS)
    whole = table(generator, SCHEMA_KEYS) | {"properties": {"a": inner}}
    return chart(
        files={"values.schema.json": json.dumps(whole)}, values={"a": tree(generator, "a b c")}
    )


def patterns(generator):
    pieces = [*"*?[]{},!^-/\\aé", "**"]
    template = f"{{{{ $_ := .Files.Glob `{text(generator, pieces)}` }}}}"
    return chart(files={".helmignore": text(generator, pieces), "templates/a": template, "a/é": ""})


def rendered(generator):
    pieces = ["---", "\n", " ", "kind: ", "metadata: ", "annotations: ", "helm.sh/hook: ", "a", "|"]
    return chart(
        files={"templates/a": text(generator, [*pieces, "{", "}", "[]", "~", "&a ", "*a"])}
    )


@pytest.mark.parametrize("make", [metadata, values, schema, patterns, rendered])
def test_random_charts(make):
    generator, outcomes = random.Random(1), set()
    for _ in range(ROUNDS):
        try:
            render(make(generator))
            outcomes.add("rendered")
        except BuildError:
            outcomes.add("refused")
    assert outcomes == {"rendered", "refused"}
