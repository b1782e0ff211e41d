"""`unused-image`."""

from __future__ import annotations

from pykustomize.base.reports import Rule
from pykustomize.base.trees import mappings_in
from pykustomize.base.wording import nearest
from pykustomize.commands.check.finder import Finder
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.observer import Actor
from pykustomize.kustomize.transformers.images import (
    Image,
    Images,
    ImageTagTransformer,
    split_image,
)
from pykustomize.yaml import text_of

UNUSED_IMAGE = Rule(
    "unused-image",
    "An entry of `images` matches nothing",
    """
    ```yaml
    images:
    - {name: web, newTag: v9}  # the containers say registry.example/web
    ```

    Give the name as the resources have it at that point, after a base's own `newName`. For an image
    in another field of a custom resource, put `images: [{kind: Batch, path: spec/image}]` in a file
    under `configurations`.
    """,
    needs_whole_build=True,
    spares_used_settings=True,
)


class UnusedImage(Finder):
    rules = (UNUSED_IMAGE,)

    def transforming(self, transformer: Actor, resources: ResourceSet) -> None:
        if isinstance(transformer, ImageTagTransformer):
            transformer = transformer.as_list()
        if not isinstance(transformer, Images):
            return
        used = transformer.matching_entries(resources)
        images = transformer.images_in(resources) if len(used) < len(transformer.images) else set()
        for number, entry in enumerate(transformer.images):
            if number in used:
                self.used_settings.append(entry.place)
            else:
                self.report(f"image {entry.name}", entry.place, *_words(entry, images, resources))


def _words(entry: Image, images: set[str], resources: ResourceSet) -> tuple[str, str]:
    message = "it matches no container's image"
    if other_field := _field_with(entry.name, resources):
        kind, path = other_field
        advice = f"put `images: [{{kind: {kind}, path: {path}}}]` in a file under `configurations`"
        return f"{message}, and kustomize does not look at {path} of a {kind}", advice
    names = sorted({split_image(image)[0] for image in images})
    same_end = [name for name in names if name.endswith(f"/{entry.name.rpartition('/')[2]}")]
    for name in same_end[:1] or nearest(entry.name, names, likeness=0.6):
        message += f"; the nearest is {name}"
    return message, "give the name as the resources have it at this point, or remove the entry"


def _field_with(name: str, resources: ResourceSet) -> tuple[str, str] | None:
    for resource in resources:
        for path, mapping in mappings_in(resource.body) if resource.id.kind != "Secret" else ():
            for key, value in mapping.items():
                if "image" in key.lower() and split_image(text_of(value))[0] == name:
                    return resource.id.kind, "/".join(s for s in (*path, key) if type(s) is str)
    return None
