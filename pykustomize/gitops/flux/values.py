"""A HelmRelease's `valuesFrom` and `values`, as one layer of values."""

from typing import Any, NamedTuple

from pykustomize import helm, yaml
from pykustomize.base.places import Place
from pykustomize.errors import BuildError, ResourceError
from pykustomize.gitops.flux.references import DataReference, place_of_key
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import MARK, data_of, placeholder
from pykustomize.helm.assignments import Assignments
from pykustomize.helm.spec import SetFlag, Warn
from pykustomize.helm.values import Table
from pykustomize.options import option_name


class ValuesReference(DataReference):
    values_key: str
    target_path: str
    literal: bool

    @property
    def key(self) -> str:
        return self.values_key or "values.yaml"


class _Referenced(NamedTuple):
    """The text under one key of a ConfigMap or a Secret. `place` is where that key stands."""

    reference: ValuesReference
    text: str
    place: Place

    def table(self) -> Table:
        try:
            return helm.read_values(self.text.encode(), self.place.file)
        except BuildError as error:
            message = f"line {error.line} of the key {self.reference.key}: {error.message}"
            raise self.place.error(message, type(error)) from None

    def assign_to(self, values: Table, assignments: Assignments) -> None:
        """This is `--set`, or `--set-string` for a value in quotes."""
        text, path = self.text, self.reference.target_path
        flag: SetFlag = "set-literal" if self.reference.literal else "set"
        if flag == "set" and text[:1] in ("'", '"') and text.endswith(text[0]):
            flag, text = "set-string", text.strip("'\"")
        with self.reference.place.child("targetPath"):
            assignments.apply(values, flag, f"{path}={text}")

    def written(self) -> helm.WrittenValues:
        if not self.reference.target_path:
            return helm.WrittenValues(self.table(), Place("", self.text).within(self.place))
        values: Table = {}
        self.assign_to(values, Assignments())
        return helm.WrittenValues(values, Place("").within(self.place))


class FluxValues(NamedTuple):
    referenced: list[_Referenced]
    inline: helm.WrittenValues
    are_complete: bool
    """Whether no value is a placeholder, or left out because it is not at hand."""

    def read(self, chart: helm.Chart, below: Table, warn: Warn) -> Table:
        """A `targetPath` beats the inline values only where it writes into one of their maps."""
        values: Table = {}
        inline, assignments = yaml.copy_tree(self.inline.values), Assignments()
        for each in self.referenced:
            if each.reference.target_path:
                values = _merged(values, inline)
                each.assign_to(values, assignments)
            else:
                values = _merged(values, each.table())
        return _merged(values, inline)

    def written(self, chart: helm.Chart) -> list[helm.WrittenValues]:
        return [*(each.written() for each in self.referenced), self.inline]


def _merged(below: Table, above: Table) -> Table:
    """As in Flux, and unlike in Helm, the result shares each map that only `above` has."""
    merged = dict(below)
    for key, value in above.items():
        are_maps = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merged(merged[key], value) if are_maps else value
    return merged


def release_values(
    references: list[ValuesReference],
    inline: dict[str, Any],
    inline_place: Place,
    namespace: str,
    following: Following,
) -> FluxValues:
    found = [each for r in references if (each := _referenced(r, namespace, following))]
    text = yaml.write_json(inline)
    for each in found:
        if MARK in each.text:
            _warn_of_placeholders(each.reference, namespace, following)
    are_complete = MARK not in text and not any(MARK in each.text for each in found)
    # Where a whole values file is a placeholder, there is no key to put that under.
    usable = [e for e in found if e.reference.target_path or not _is_one_placeholder(e.text)]
    return FluxValues(usable, helm.WrittenValues(yaml.read_json(text), inline_place), are_complete)


def _is_one_placeholder(text: str) -> bool:
    return text.startswith(MARK) and text.isidentifier()


def _referenced(
    reference: ValuesReference, namespace: str, following: Following
) -> _Referenced | None:
    holder, key = reference.find(namespace, following), reference.key
    if holder is None:
        is_expected = reference.is_expected(namespace, following)
        return _Referenced(reference, placeholder(key), reference.place) if is_expected else None
    data = data_of(holder)
    if key in data:
        following.budget.spend(len(data[key]))
        return _Referenced(reference, data[key], place_of_key(holder, key))
    if not reference.optional:
        raise reference.place.error(f"{holder.id} has no key {key}", ResourceError)
    return None


def _warn_of_placeholders(reference: ValuesReference, namespace: str, following: Following) -> None:
    effect = "are placeholders or left out"
    if reference.target_path:
        effect = f"are a placeholder at {reference.target_path}"
    holder, advice = reference.label(namespace), f"{option_name('supply')} can add"
    following.report.warn_alike(
        f"{reference.place}: the values from {holder} {effect}, since its key {reference.key} is "
        f"encrypted or not at hand; {advice} it",
        holder,
        "are encrypted or not at hand, so the values from them are placeholders or left out; "
        f"{advice} them",
    )
