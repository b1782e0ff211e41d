import random

import pytest

from pykustomize.cluster.custom import judge_custom
from pykustomize.cluster.custom_definitions import Crd
from tests.cluster.crds import crd_with, tree, widget
from tests.support import TESTDATA

SCHEMA = tree("""
type: object
properties:
  name: &text {type: string, maxLength: 20}
  absent: *text
  namespace: *text
  count: {type: integer}
  max-size: {type: integer}
  ratio: {type: number}
  either: {x-kubernetes-int-or-string: true}
  wait: {type: string, format: duration}
  since: {type: string, format: date-time}
  labels: {type: object, maxProperties: 5, additionalProperties: *text}
  tags: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: *text}
  ports:
    type: array
    maxItems: 5
    items: {type: object, properties: {name: *text, port: {type: integer}}}
""")
SELF = tree("""
{name: web, absent: null, namespace: shop, count: 3, max-size: 5, ratio: 2, either: 5%, wait: 1m30s,
 since: "2030-01-01T00:00:00Z", labels: {app: web}, tags: [a, b],
 ports: [{port: 80}, {port: 443, name: tls}]}
""")
LINES = (TESTDATA / "cel" / "expressions.txt").read_text("utf-8").splitlines()[1:]
EXPRESSIONS = [line.split(maxsplit=1) for line in LINES]


def verdict_on(rule, **more):
    crd = crd_with(SCHEMA | {"x-kubernetes-validations": [{"rule": rule, **more}]})
    return judge_custom(Crd(crd), widget(SELF))


def outcome(rule):
    faults, is_whole = verdict_on(rule)
    if not faults:
        return "true" if is_whole else "not checked"
    return "false" if faults[0].problem.startswith("breaks") else "error"


@pytest.mark.parametrize(("expected", "rule"), EXPRESSIONS)
def test_expression(expected, rule):
    assert outcome(rule) == expected


@pytest.mark.parametrize(
    "rule",
    [
        "semver('1.0.0').major() == 2",
        "self.name.unheardOf() && self.absent == 'a'",
        "self.name ==",
        "'open",
        "[1].filter(1, a, true) == []",
        "self.name.matches('(')",
        "9223372036854775807 + 1 < 0",
        pytest.param("(" * 5000 + "false" + ")" * 5000, id="nested"),
        pytest.param("!" * 5001 + "true", id="negated"),
        pytest.param(
            "[1,2,3,4,5,6,7,8].all(a, " * 12 + "true" + ")" * 12 + " && false", id="loops"
        ),
        pytest.param("['ab']" + ".map(a, a + a)" * 45 + " == []", id="long text"),
        pytest.param(" != ".join(["[1]" + ".map(a, [a, a])" * 45] * 2), id="wide lists"),
    ],
)
def test_a_rule_that_we_cannot_run_is_not_checked(rule):
    assert outcome(rule) == "not checked"


def test_what_we_cannot_run_does_not_matter_once_the_rest_decides():
    assert outcome("self.name.unheardOf() && self.count == 0") == "false"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({}, "self.count < 2"),
        ({"message": "too\n many"}, "too many"),
        ({"messageExpression": "'too many for ' + self.name"}, "too many for ..."),
        ({"messageExpression": "'too many for %s'.format([self.name])"}, "too many for %s"),
        ({"messageExpression": "self.name"}, "self.count < 2"),
    ],
)
def test_a_message_holds_no_value(more, message):
    [fault] = verdict_on("self.count < 2", **more).faults
    assert fault.problem == f"breaks a rule of its CRD: {message}"
    assert (fault.path, fault.others) == (("spec",), (("spec", "count"),))


def test_field_path():
    [fault] = verdict_on("false", fieldPath=".labels['a.b']").faults
    assert fault.path == ("spec", "labels", "a.b")


def test_shuffled_rules_never_crash():
    chance = random.Random(1)
    rules = [rule.replace("(", "( ").replace(".", " .").split() for _, rule in EXPRESSIONS]
    outcomes = set()
    for _ in range(1500):
        words = list(chance.choice(rules))
        words[chance.randrange(len(words))] = chance.choice(chance.choice(rules))
        outcomes.add(outcome(" ".join(words)))
    assert outcomes == {"true", "false", "error", "not checked"}
