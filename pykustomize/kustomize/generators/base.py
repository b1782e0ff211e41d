"""The shape of every generator, and how what it makes joins the build."""

from pykustomize.base.records import Record
from pykustomize.kube.fields import set_strings, texts_in
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet, is_created_namespace, twins_error
from pykustomize.kube.targets import nearest_resources
from pykustomize.kustomize.context import Context

BEHAVIORS = ("create", "merge", "replace")
_CHARTS_COME_LATER = (
    "The charts beside this generator are rendered after it; "
    "to change what a chart makes, move the generator to an overlay"
)


class Generator(Record):
    """Its fields are those of the builtin config of the same name."""

    def generate(self, context: Context) -> list[Resource]:
        raise NotImplementedError


def absorb(resources: ResourceSet, new: Resource, charts_follow: bool = False) -> None:
    """Add a generated resource, or merge it into or put it in place of the one that it names."""
    key = resources.key_of(new.id)
    behavior = new.lineage.behavior
    if behavior not in ("merge", "replace"):
        twins = [r for r in resources.with_key(key) if not is_created_namespace(r)]
        # An overlay may have put two releases in one namespace, where earlier names mean nothing.
        if not twins or new.is_in_release or is_created_namespace(new):
            resources.add(new)
        elif new.placement is not None:
            raise twins_error(twins[0], new)
        else:
            raise new.error(
                f"{new.id} exists already, from {twins[0].place}; "
                "`behavior: merge` or `behavior: replace` changes it"
            )
        return
    matches = resources.addressed_by(key)
    if not matches:
        nearest = nearest_resources(resources, new.id)
        advice = f". {_CHARTS_COME_LATER}" if charts_follow else ""
        raise new.error(f"there is no {new.id} to {behavior}; {nearest}{advice}")
    if len(matches) > 1:
        found = ", ".join(str(match.id) for match in matches[:3])
        raise new.error(f"cannot {behavior} {new.id}: it could be {found}")
    _take_over(matches[0], new, keep_data=behavior == "merge")
    resources.refresh(matches[0])


def _take_over(old: Resource, new: Resource, keep_data: bool) -> None:
    metadata = new.metadata
    set_strings(metadata, "labels", old.labels | new.labels)
    set_strings(metadata, "annotations", old.annotations | new.annotations)
    metadata["name"] = old.metadata["name"]
    metadata.pop("namespace", None)
    if old.id.namespace:
        metadata["namespace"] = old.metadata["namespace"]
    if keep_data:
        for key in ("data", "binaryData"):
            set_strings(new.body, key, texts_in(old.body.get(key)) | texts_in(new.body.get(key)))
    else:
        old.place, old.lineage.origin = new.place, new.lineage.origin
    old.body = new.body
    old.lineage.needs_hash &= new.lineage.needs_hash
