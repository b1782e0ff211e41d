"""Values of the Go types that the package's user defines."""

import pytest

from pykustomize.errors import ChartError
from pykustomize.go.template import FunctionTable, Map, Struct
from tests.go.template.support import render


class Version(Struct):
    go_type = "chart.Version"
    string_needs_pointer = True
    methods = FunctionTable()

    def fields(self):
        return {"Minor": "2", "Major": "1"}

    def all_fields(self):
        return {"hidden": "x", **self.fields()}

    @methods.define("String")
    def text(self):
        return "v1.2"


class Pointer(Struct):
    go_type = "*chart.Pointer"
    go_kind = "ptr"

    def fields(self):
        return {"Name": "a"}


class Table(Map):
    go_type = "chart.Table"
    methods = FunctionTable()

    def as_plain(self):
        return dict(self)

    @methods.define("Get", "string")
    def get_text(self, key):
        return self[key]


def run(action):
    data = {"version": Version(), "pointer": Pointer(), "table": Table(a="b", Get="key")}
    return render(f"{{{{ {action} }}}}", data)


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (".version", "v1.2"),
        (".version | quote", '"{x 2 1}"'),
        ('printf "%+v" .version', "{hidden:x Minor:2 Major:1}"),
        ("toJson .version", '{"Minor":"2","Major":"1"}'),
        (".version.Major", "1"),
        (".pointer", "{a}"),
        ("print .pointer", "&{a}"),
        ('typeIsLike "chart.Pointer" .pointer', "true"),
        ("list .table.a (len .table) (typeOf .table)", "[b 2 chart.Table]"),
        ('"a" | .table.Get', "b"),
        ("typeOf (deepCopy .table)", "chart.Table"),
        ('dig "a" "" (merge .table dict)', "b"),
    ],
)
def test_fields_methods_and_printing(action, expected):
    assert run(action) == expected


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (".version.hidden", "can't evaluate field hidden in type chart.Version"),
        (".table.Get", "Get: wrong number of arguments"),
        (".table.Get 1", "expected string; got int"),
        ('dig "a" "" .table', "got chart.Table"),
    ],
)
def test_refusals(action, cause):
    with pytest.raises(ChartError, match=cause):
        run(action)
