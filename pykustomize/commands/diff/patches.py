"""`--format patch`: the `patches` of an overlay that turns the old objects into the new."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pykustomize import yaml
from pykustomize.base.trees import ABSENT, map_texts, value_at, walk
from pykustomize.base.wording import harmless
from pykustomize.commands.diff.builds import SideBuild
from pykustomize.commands.diff.hiding import shown_path
from pykustomize.commands.diff.ignoring import Ignored, parts_of
from pykustomize.commands.diff.objects import without_hash
from pykustomize.commands.diff.operations import Operation, operations_for
from pykustomize.history.compare import Difference, differences, same
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name
from pykustomize.yaml import to_plain

if TYPE_CHECKING:
    from pykustomize.commands.diff.comparing import ChangedObject

LEFT_OUT = "# Left out:"
_LARGEST_EXACT_FLOAT = 2**53


def as_patches(entries_by_root: Mapping[str, str], unread: Iterable[str]) -> str:
    """Return a document for each root that changed. Of several, each has its name above it."""
    texts = {name: text for name, text in entries_by_root.items() if text}
    notes = "".join(f"{LEFT_OUT} {line}.\n" for line in unread)
    if len(texts) <= 1:
        return notes + next(iter(texts.values()), "patches: []\n")
    return notes + "".join(f"---\n# Root: {harmless(name)}\n{text}" for name, text in texts.items())


def patch_entries(
    objects: list[ChangedObject], old: SideBuild, new: SideBuild, again: SideBuild, ignored: Ignored
) -> str:
    """`again` is the new side built with other random values, which shows what depends on them."""
    twins = dict(zip(new.built.resources, again.built.resources, strict=False))
    maker = _Maker(objects, old.built.resources, ignored)
    entries = [
        maker.entry(each, each.new.resource and twins.get(each.new.resource)) for each in objects
    ]
    notes = "".join(f"{LEFT_OUT} {harmless(note)}\n" for note in maker.notes)
    return notes + yaml.write({"patches": [*filter(None, entries)]})


class _Maker:
    def __init__(
        self, objects: list[ChangedObject], olds: list[Resource], ignored: Ignored
    ) -> None:
        self.notes: list[str] = []
        self._ignored = ignored
        news = {each.old.resource: each.new.resource for each in objects}
        # An overlay sees generated names before their hash. It hashes them, and mends references.
        self._hashed = {
            each.id.name: without_hash(each)
            for old in olds
            if old.lineage.needs_hash
            for each in (old, news.get(old) or old)
        }
        # A target also selects by the name from a base, and by one that an earlier patch gives.
        self._by_name = defaultdict[tuple[str, str], set[Resource]](set)
        for old in olds:
            for name in (self._name(old), old.original_key.name, self._name(news.get(old) or old)):
                self._by_name[old.id.kind, name].add(old)

    def entry(self, changed: ChangedObject, twin: Resource | None) -> dict[str, Any] | None:
        old, name = changed.old.resource, changed.name
        if old and old.lineage.needs_hash and twin and without_hash(twin) == twin.id.name:
            self.notes.append(f"{name} has lost its hash, which a patch cannot turn off.")
        if old is None:
            self.notes.append(f"{name} is new. A patch cannot add it; list it under `resources`.")
        elif changed.owner:
            self.notes.append(f"{name} is deployed by {changed.owner}, out of an overlay's reach.")
        elif self._is_ambiguous(old):
            self.notes.append(
                f"{name} shares a name with an object that its target would select too."
            )
        elif changed.new.resource is None:
            identity = {"apiVersion": old.id.api_version, "kind": old.id.kind}
            deletion = identity | {"metadata": {"name": self._name(old)}, "$patch": "delete"}
            return {"target": self._target(old), "patch": yaml.write(deletion)}
        elif not twin or without_hash(twin) != without_hash(changed.new.resource):
            self.notes.append(f"{name} has a random name, or is there only by chance.")
        elif operations := self._operations(changed, twin):
            return {"target": self._target(old), "patch": _as_text(operations)}
        return None

    def _name(self, resource: Resource) -> str:
        return self._hashed.get(resource.id.name, resource.id.name)

    def _target(self, resource: Resource) -> dict[str, str]:
        """A target's fields are patterns. With no namespace, it would select in all of them."""
        fields = resource.id._asdict() | {"name": self._name(resource)}
        if self._namesakes(resource):
            fields["namespace"] = resource.key.namespace
        return {key: re.sub(r"[^\w:-]", r"\\\g<0>", text) for key, text in fields.items() if text}

    def _namesakes(self, resource: Resource) -> set[Resource]:
        others = self._by_name[resource.id.kind, self._name(resource)] - {resource}
        return {other for other in others if resource.id.group in ("", other.id.group)}

    def _is_ambiguous(self, resource: Resource) -> bool:
        others = self._namesakes(resource)
        namespaces = {id_.namespace for each in others for id_ in (each.key, each.original_key)}
        return resource.key.namespace in namespaces

    def _operations(self, changed: ChangedObject, twin: Resource) -> list[Operation]:
        trees = changed.old.body, changed.new.body, changed.new.shown, to_plain(twin.body)
        old, new, shown, by_other_chance = map(self._unhashed, trees)
        secret = f"is secret; {option_name('show_secrets')} puts it in"

        def hindrance(difference: Difference) -> str | None:
            value, path = difference.new, difference.path.new
            if shown_path(difference.path, changed.old, changed.new).old != difference.path.old:
                return secret  # A key on the way to it is.
            if value is ABSENT or difference.is_order:
                return None
            if not same(value, value_at(shown, path)):
                return secret
            if not same(value, value_at(by_other_chance, path)):
                return "comes from random text, a new key or the time"
            if any(type(n) is int and abs(n) > _LARGEST_EXACT_FLOAT for _, n in walk(value)):
                return "holds an integer that kustomize rounds in a JSON patch"
            return None

        def wanted(difference: Difference) -> list[Difference]:
            """Return a difference or, if a part of it is left out, the other parts."""
            if self._ignored.includes(difference, old, new):
                return []
            if parts := parts_of(difference):
                kept = [each for part in parts for each in wanted(part)]
                holder = [difference._replace(new={})] if kept and difference.old is ABSENT else []
                return [difference] if kept == parts else holder + kept
            if cause := hindrance(difference):
                field = shown_path(difference.path, changed.old, changed.new)
                self.notes.append(f"{field} of {changed.name} {cause}.")
                return []
            return [difference]

        return list(
            operations_for([d for each in differences(old, new) for d in wanted(each)], old)
        )

    def _unhashed(self, node: Any) -> Any:
        return map_texts(node, lambda text: self._hashed.get(text, text))


def _as_text(operations: list[Operation]) -> str:
    """kustomize trims a patch, which would take the last line break from a block of text."""
    ends_in_block = re.search(r"[:-] \|", yaml.write(operations[-1]))
    return yaml.write(operations) + ("# end\n" if ends_in_block else "")
