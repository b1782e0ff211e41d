"""Turns the generators of an ApplicationSet into rows of parameters."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from pykustomize import limits, yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.gitops.argo.git_generator import GitGenerator, Repositories, read_rows
from pykustomize.gitops.argo.settings import IN_CLUSTER, ArgoCluster, known_clusters
from pykustomize.gitops.argo.templates import Row, Style, normalized
from pykustomize.gitops.following import Following
from pykustomize.gitops.specs import SelectorSpec, read_record
from pykustomize.go.template import StringMap, format_value, to_tree
from pykustomize.go.template.trees import deep_copy
from pykustomize.helm.values import layer
from pykustomize.kube.documents import read_inline
from pykustomize.kube.fields import Tree
from pykustomize.limits import Budget
from pykustomize.options import option_name

_CHARACTERS_PER_CLUSTER = 32  # what it counts for to try a selector on one


class _Entry(Record):
    selector: SelectorSpec


class _Values(Record):
    values: dict[str, str]


class _List(Record):
    elements: list[dict[str, Any]]
    elements_yaml: str


class _Clusters(Record):
    selector: SelectorSpec
    flat_list: bool


class _Combination(Record):
    generators: list[dict[str, Any]]
    merge_keys: list[str]


def kinds_in(entry: Tree) -> list[str]:
    """Return the generators, such as `list`, that an entry of `generators` has."""
    return [key for key, fields in entry.items() if key != "selector" and fields is not None]


def _only_kind(entry: Tree, place: Place) -> str:
    kinds = kinds_in(entry)
    if len(kinds) != 1:
        raise place.error("each entry of a matrix or a merge needs exactly one generator")
    return kinds[0]


class Generators:
    def __init__(self, style: Style, following: Following) -> None:
        self._style = style
        self._following = following
        self._repositories = Repositories(style, following)
        limit = limits.GENERATOR_ROWS
        self._rows = Budget(limit, f"its generators give more rows than the limit of {limit:,}")
        self._by_kind: dict[str, Callable[[Tree, Place], Iterable[Row]]] = {
            "list": self._list,
            "git": self._git,
            "clusters": self._clusters,
            "matrix": self._matrix,
            "merge": self._merge,
        }

    def rows(self, entry: Tree, place: Place, kind: str = "") -> list[Row]:
        """Return the rows that an entry's `selector` lets through, of one generator in it."""
        kind = kind or _only_kind(entry, place)
        selector = read_record(_Entry, entry, place).selector
        place = place.child(kind)
        if kind not in self._by_kind:
            supported = ", ".join(self._by_kind)
            raise place.error(f"the {kind} generator is not supported; these are: {supported}")
        rows = []
        with place:
            for row in self._by_kind[kind](entry[kind], place):
                self._rows.spend(1)
                if selector.selects(self._style.flat(row)):
                    rows.append(row)
        return rows

    def _list(self, fields: Tree, place: Place) -> Iterator[Row]:
        generator = read_record(_List, fields, place)
        for number, element in enumerate(generator.elements):
            if self._style.is_go:
                # Go reads each number as a float.
                yield yaml.read(yaml.write(element), yaml.VALUES)
            else:
                yield self._style.flat(_of_texts(element, place.child("elements", number)))
        text = generator.elements_yaml
        yield from read_inline(partial(read_rows, if_empty=[]), text, place.child("elementsYaml"))

    def _git(self, fields: Tree, place: Place) -> list[Row]:
        rows = read_record(GitGenerator, fields, place).rows(self._style, self._repositories)
        return self._with_values(rows, fields, place)

    def _clusters(self, fields: Tree, place: Place) -> list[Row]:
        generator = read_record(_Clusters, fields, place)
        clusters = known_clusters(self._following)
        if not clusters:
            self._following.report.warn(
                "no cluster Secret is at hand, so the clusters generators of ApplicationSets know "
                f"only Argo CD's own cluster; {option_name('supply')} can add the others' Secrets"
            )
        self._style.spend(len(clusters) * _CHARACTERS_PER_CLUSTER)
        selected = [each for each in clusters if generator.selector.selects(each.labels)]
        rows = [_cluster_row(each) | self._metadata(each) for each in selected]
        if generator.selector.is_empty and all(c.server != IN_CLUSTER.server for c in clusters):
            rows.append(_cluster_row(IN_CLUSTER))
        rows = self._with_values(rows, fields, place)
        return [{"clusters": rows}] if generator.flat_list else rows

    def _metadata(self, cluster: ArgoCluster) -> Row:
        sections = {"labels": cluster.labels, "annotations": cluster.annotations}
        row = {"metadata": {key: StringMap(pairs) for key, pairs in sections.items() if pairs}}
        return self._style.row(row)

    def _with_values(self, rows: Iterable[Row], fields: Tree, place: Place) -> list[Row]:
        """A generator's `values` are templates, which see the row that they are added to."""
        templates = read_record(_Values, fields, place).values

        def values_for(row: Row) -> Row:
            values = self._style.tree(templates, row, place.child("values"))
            return self._style.row({"values": StringMap(values)})

        return [row | values_for(row) if templates else row for row in rows]

    def _matrix(self, fields: Tree, place: Place) -> Iterator[Row]:
        entries = read_record(_Combination, fields, place).generators
        if len(entries) != 2:
            raise place.error("a matrix needs exactly two generators")
        second_place = place.child("generators", 1)
        for first in self.rows(entries[0], place.child("generators", 0)):
            for second in self.rows(self._filled_in(entries[1], first, second_place), second_place):
                yield (
                    _layered(second, first) if self._style.is_go else _joined(first, second, place)
                )

    def _filled_in(self, entry: Tree, row: Row, place: Place) -> Tree:
        """Fill in a matrix's second generator from a row of its first."""
        kind = _only_kind(entry, place)
        fields, place = entry[kind], place.child(kind)
        if not (row and isinstance(fields, dict)):
            return entry
        values = {
            key: self._style.text_so_far(text, row, place.child("values", key))
            for key, text in read_record(_Values, fields, place).values.items()
        }
        others = self._style.tree(fields | {"values": None}, row, place)
        return entry | {kind: others | {"values": values}}

    def _merge(self, fields: Tree, place: Place) -> Iterable[Row]:
        generator = read_record(_Combination, fields, place)
        if len(generator.generators) < 2 or not generator.merge_keys:
            raise place.error("a merge needs mergeKeys, and two generators or more")
        base, *overrides = (
            self._rows_by_key(entry, generator.merge_keys, place.child("generators", number))
            for number, entry in enumerate(generator.generators)
        )
        for key, row in base.items():
            yield _layered(row, *(rows[key] for rows in overrides if key in rows))

    def _rows_by_key(self, entry: Tree, merge_keys: list[str], place: Place) -> dict[str, Row]:
        rows = self.rows(entry, place)
        by_key = {yaml.write([to_tree(row.get(key)) for key in merge_keys]): row for row in rows}
        if len(by_key) < len(rows):
            raise place.error(f"two of its rows have the same {' and '.join(merge_keys)}")
        return by_key


def _of_texts(element: Tree, place: Place) -> Row:
    """Without `goTemplate`, an element holds only text, and a mapping of text under `values`."""
    values = read_record(_Values, element, place).values
    for key, value in element.items():
        if key != "values" and not isinstance(value, str):
            message = f"without `goTemplate: true`, {key} must be text; put it in quotes"
            raise place.child(key).error(message)
    return element | {"values": values}


def _cluster_row(cluster: ArgoCluster) -> Row:
    names = {"name": cluster.name, "nameNormalized": normalized(cluster.name)}
    return names | {"server": cluster.server, "project": cluster.project}


def _layered(*rows: Row) -> Row:
    """The last row wins. `layer` copies plain mappings only, and rows hold Go's typed ones too."""
    return layer([deep_copy(row) for row in rows])


def _joined(first: Row, second: Row, place: Place) -> Row:
    one, other = ({key: format_value(value) for key, value in r.items()} for r in (first, second))
    for key in sorted(one.keys() & other.keys()):
        if one[key] != other[key]:
            raise place.error(f"the two generators of the matrix give different values for {key}")
    return one | other
