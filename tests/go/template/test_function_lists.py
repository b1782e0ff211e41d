"""`functions/__init__.py` lists the template functions. The other tables must agree with it."""

from importlib import import_module

import pytest

from pykustomize.commands.check.values import functions as read_by_check
from pykustomize.go.template.functions import MODULE_OF
from pykustomize.helm import templates
from pykustomize.helm.tracing import rules as traced

KNOWN = {"and", "or", *MODULE_OF, *templates._FUNCTIONS}
METHODS_OF_VALUES = {"Table", "PathValue"}
TABLES = {"explain": traced.RULES, "check": read_by_check._RULES, "merges": traced.OVERWRITES}


@pytest.mark.parametrize("module", sorted(set(MODULE_OF.values())))
def test_a_module_defines_just_what_is_listed_for_it(module):
    defined = import_module(f"pykustomize.go.template.functions.{module}").FUNCTIONS
    assert set(defined) == {name for name in MODULE_OF if MODULE_OF[name] == module}


@pytest.mark.parametrize("table", TABLES)
def test_each_rule_is_for_a_function_that_exists(table):
    assert set(TABLES[table]) - KNOWN - METHODS_OF_VALUES == set()


@pytest.mark.parametrize("table", TABLES)
def test_a_function_and_its_must_form_have_one_rule(table):
    rules = TABLES[table]
    twins = {name: f"must{name[0].upper()}{name[1:]}" for name in KNOWN}
    assert [
        n for n, must in twins.items() if must in KNOWN and rules.get(n) != rules.get(must)
    ] == []
