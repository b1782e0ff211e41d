"""The selectors by which patches and replacements pick resources."""

import re
from collections.abc import Callable, Iterator
from operator import call

from pykustomize.base.lazy import lazy
from pykustomize.base.records import Record
from pykustomize.errors import InputError
from pykustomize.kube.dotted import is_dotted_literal, is_literal, matches_dotted
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet

TextTest = Callable[[str], object]


def compile_pattern(pattern: str) -> TextTest:
    from pykustomize.go.re2 import compile_regex

    try:
        return compile_regex(pattern).search
    except ValueError as error:
        raise InputError(f'"{pattern}" is not a valid regular expression: {error}') from None


def _is_wildcard(pattern: str) -> bool:
    """Patterns such as `web-.*|db` mean the same to Python, so they need no RE2 translator."""
    return pattern.count(".*") <= 2 and is_dotted_literal(
        pattern.replace(".*", ".").replace("|", "")
    )


def _whole_match(pattern: str) -> TextTest:
    if not pattern:
        return lambda text: True
    if is_literal(pattern):
        return pattern.__eq__
    if is_dotted_literal(pattern):
        return lambda text: matches_dotted(pattern, text)
    if _is_wildcard(pattern):
        return re.compile(pattern).fullmatch
    return compile_pattern(f"^(?:{pattern})$")


class Selector(Record):
    """The first five fields are regular expressions that must match whole."""

    group: str
    version: str
    kind: str
    name: str
    namespace: str
    label_selector: str
    annotation_selector: str

    @property
    def patterns(self) -> ResourceId:
        return ResourceId(self.group, self.version, self.kind, self.name, self.namespace)

    @lazy
    def _tests(self) -> list[TextTest]:
        return [_whole_match(pattern) for pattern in self.patterns]

    @lazy
    def _metadata_test(self) -> Callable[[Resource], bool]:
        if not (self.label_selector or self.annotation_selector):
            return lambda resource: True
        from pykustomize.kube.selectors import parse_label_selector

        labels = parse_label_selector(self.label_selector)
        annotations = parse_label_selector(self.annotation_selector)
        return lambda resource: labels(resource.labels) and annotations(resource.annotations)

    def matches_metadata(self, resource: Resource) -> bool:
        return self._metadata_test(resource)

    def fits(self, field: str, text: str) -> bool:
        """Test one part of an identity, such as the `kind`."""
        return bool(self._tests[ResourceId._fields.index(field)](text))

    def matches_any_id(self, resource: Resource) -> bool:
        """Match as replacements do: all five fields against any one identity, past or present."""
        return any(all(map(call, self._tests, id_)) for id_ in ids_of(resource))

    def candidates(self, resources: ResourceSet) -> list[Resource]:
        """Narrow the search through the indexes."""
        # A malformed selector is an error even if there turns out to be nothing to test.
        _ = self._tests, self._metadata_test
        conditions = [
            [group for choice in choices for group in resources.like(field, choice)]
            for field, choices in self._required_identity
        ]
        for section, key, values in self._required_metadata:
            conditions.append([resources.marked(section, key, value) for value in values])
        return resources.narrowed(conditions)

    @lazy
    def _required_identity(self) -> list[tuple[str, list[str]]]:
        """The parts of an identity that can be looked up, each with the texts allowed."""
        return [
            (field, pattern.split("|"))
            for field, pattern in zip(ResourceId._fields, self.patterns, strict=True)
            if pattern and field != "version" and is_dotted_literal(pattern.replace("|", ""))
        ]

    @lazy
    def _required_metadata(self) -> list[tuple[str, str, set[str]]]:
        """The labels and annotations that a match must have, each with the values allowed."""
        if not (self.label_selector or self.annotation_selector):
            return []
        from pykustomize.kube.selectors import parse_label_selector

        selectors = {"labels": self.label_selector, "annotations": self.annotation_selector}
        return [
            (section, key, values)
            for section, text in selectors.items()
            for key, values in parse_label_selector(text).required
        ]

    def select(self, resources: ResourceSet) -> list[Resource]:
        """Match as patches do: the original or the current name, and likewise the namespace."""
        group, version, kind, name, namespace = self._tests
        selected = []
        for resource in self.candidates(resources):
            now, first = resource.key, resource.original_key
            if (
                kind(now.kind)
                and (name(now.name) or name(first.name))
                and group(now.group)
                and version(now.version)
                and any(map(namespace, (now.namespace, first.namespace, *resource.aliases)))
                and self.matches_metadata(resource)
            ):
                selected.append(resource)
        return selected

    def __str__(self) -> str:
        fields = dict(zip(ResourceId._fields, self.patterns, strict=True))
        fields |= {"labels": self.label_selector, "annotations": self.annotation_selector}
        return "{" + ", ".join(f"{key}: {text}" for key, text in fields.items() if text) + "}"


def ids_of(resource: Resource) -> Iterator[ResourceId]:
    """Yield every identity that a resource answers to: present, past, and by alias."""
    ids = [resource.id, *resource.lineage.earlier_ids]
    yield from ids
    for alias in resource.aliases:
        for id_ in ids:
            yield id_.in_namespace(alias)
            if alias == DEFAULT_NAMESPACE:
                yield id_.in_namespace("")


def nearest_resources(resources: ResourceSet, wanted: ResourceId) -> str:
    """Return a clause that names the resources most like one that was not found."""
    from difflib import SequenceMatcher
    from heapq import nlargest

    names = SequenceMatcher(b=wanted.name)

    def likeness(resource: Resource) -> float:
        names.set_seq1(resource.original_key.name)
        return 2 * names.quick_ratio() + (resource.id.kind == wanted.kind)

    nearest = nlargest(3, resources, key=likeness)
    if not nearest:
        return "there are no resources here"
    return "the nearest are " + ", ".join(f"{r.id} ({r.id.api_version})" for r in nearest)
