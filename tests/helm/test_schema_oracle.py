"""Random schemas and values get the verdict that the jsonschema package gives them."""

import json
import random

import jsonschema
import pytest

from pykustomize.errors import ChartError
from tests.helm.support import chart, render

VALIDATORS = {
    4: jsonschema.Draft4Validator,
    6: jsonschema.Draft6Validator,
    7: jsonschema.Draft7Validator,
    2019: jsonschema.Draft201909Validator,
    2020: jsonschema.Draft202012Validator,
}
KEYS = ["a", "b", "ab"]
TYPES = ["object", "array", "string", "integer", "number", "boolean", "null"]


class Maker:
    def __init__(self, draft):
        self.random = random.Random(draft)
        self.draft = draft

    def value(self, depth=2):
        choose, count = self.random.choice, self.random.randint(0, 3)
        kind = choose("sdl") if depth else "s"
        if kind == "d":
            return {key: self.value(depth - 1) for key in self.random.sample(KEYS, count)}
        if kind == "l":
            return [self.value(depth - 1) for _ in range(count)]
        return choose([None, True, 2, 3, 2.5, "", "a", "éb"])

    def schema(self, depth, refers=True):
        if self.draft > 4 and self.random.random() < 0.1:
            return self.random.random() < 0.7
        makers = self._assertions() | (self._applicators(depth - 1, refers) if depth else {})
        if refers:
            makers["$ref"] = lambda: "#/definitions/shared"
        chosen = self.random.sample(sorted(makers), self.random.randint(1, 3))
        return {keyword: makers[keyword]() for keyword in chosen}

    def _names(self):
        return self.random.sample(KEYS, self.random.randint(1, 2))

    def _assertions(self):
        counts = [
            f"{end}{of}" for end in ("min", "max") for of in ("Length", "Items", "Properties")
        ]
        counts += ["minimum", "maximum", "multipleOf", "minContains", "maxContains"]
        counts += ["exclusiveMinimum", "exclusiveMaximum"] * (self.draft > 4)
        return dict.fromkeys(counts, lambda: self.random.randint(1, 3)) | {
            "type": lambda: self.random.sample(TYPES, self.random.randint(1, 4)),
            "enum": lambda: ["a", 2, [self.value(0)]],
            "const": lambda: self.value(1),
            "pattern": lambda: self.random.choice(["^a", "b$"]),
            "uniqueItems": lambda: True,
            "required": self._names,
            "dependentRequired": lambda: {"a": self._names()},
        }

    def _applicators(self, depth, refers):
        def one():
            return self.schema(depth, refers)

        single = ["not", "if", "then", "else", "contains", "propertyNames", "additionalProperties"]
        # The oracle is not to be trusted with these in draft 2019-09.
        single += ["unevaluatedItems", "unevaluatedProperties"] * (self.draft != 2019)
        by_name = ["properties", "patternProperties", "dependentSchemas"]
        by_name += ["dependencies"] * (self.draft < 2019)
        return {
            **dict.fromkeys([*single, "items"], one),
            **dict.fromkeys(by_name, lambda: {name: one() for name in self._names()}),
            **dict.fromkeys(["allOf", "anyOf", "oneOf", "prefixItems"], lambda: [one(), one()]),
        }


@pytest.mark.parametrize("draft", VALIDATORS)
def test_verdicts_agree(draft):
    maker, oracle = Maker(draft), VALIDATORS[draft]
    verdicts = set()
    for _ in range(150):
        schema = {
            "$schema": oracle.META_SCHEMA["$schema"],
            "definitions": {"shared": maker.schema(1, refers=False)},
            "properties": {"v": maker.schema(2)},
        }
        files = chart(files={"values.schema.json": json.dumps(schema)})
        for values in ({"v": maker.value()} for _ in range(4)):
            try:
                render(files, values)
                problem = ""
            except ChartError as error:
                problem = str(error)
            assert not problem or "do not fit" in problem
            assert (not problem) == oracle(schema).is_valid(values), (schema, values)
            verdicts.add(not problem)
    assert verdicts == {True, False}
