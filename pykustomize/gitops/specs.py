"""Reads the `spec` of a controller's object into a record, and the label selectors in one."""

from collections.abc import Mapping
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record, pass_over
from pykustomize.errors import BuildError, InputError, LimitError
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.kustomize.context import AnyRecord
from pykustomize.kustomize.observer import FieldPlace


def read_spec(kind: type[AnyRecord], owner: Resource) -> AnyRecord:
    return read_record(kind, yaml.to_plain(owner.body.get("spec")), FieldPlace(owner, "spec"))


def read_record(kind: type[AnyRecord], tree: Any, place: Place) -> AnyRecord:
    """A record names only the fields that bear on the output. The others are passed over."""
    return kind.read(tree, place, on_unknown=pass_over)


def error_in_template(error: BuildError, place: Place, template: str = "") -> BuildError:
    """Return a template's error as that of its field: on the very line, if its text is given."""
    spot = Place(place.file, template, error.line or 1).within(place) if template else place
    return spot.error(error.message, LimitError if isinstance(error, LimitError) else InputError)


def namespace_of(owner: Resource) -> str:
    return owner.id.namespace or DEFAULT_NAMESPACE


class _Requirement(Record):
    key: str
    operator: str
    values: list[str]

    def holds(self, labels: Mapping[str, str]) -> bool:
        match self.operator:
            case "In":
                return labels.get(self.key) in self.values
            case "NotIn":
                return labels.get(self.key) not in self.values
            case "Exists":
                return self.key in labels
            case "DoesNotExist":
                return self.key not in labels
        raise self.place.error("the operator must be In, NotIn, Exists or DoesNotExist")


class SelectorSpec(Record):
    match_labels: dict[str, str]
    match_expressions: list[_Requirement]

    @property
    def is_empty(self) -> bool:
        return not (self.match_labels or self.match_expressions)

    def selects(self, labels: Mapping[str, str]) -> bool:
        has_labels = self.match_labels.items() <= labels.items()
        return has_labels and all(each.holds(labels) for each in self.match_expressions)
