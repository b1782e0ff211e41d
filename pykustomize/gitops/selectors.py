"""Label selectors in their structured form, as ApplicationSets and ResourceSets have them."""

from collections.abc import Mapping

from pykustomize.base.records import Record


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


class Selector(Record):
    match_labels: dict[str, str]
    match_expressions: list[_Requirement]

    @property
    def is_empty(self) -> bool:
        return not (self.match_labels or self.match_expressions)

    def selects(self, labels: Mapping[str, str]) -> bool:
        has_labels = self.match_labels.items() <= labels.items()
        return has_labels and all(each.holds(labels) for each in self.match_expressions)
