"""The container images in a finished build."""

from collections.abc import Iterator
from typing import Any

from pykustomize.base.trees import walk
from pykustomize.yaml import text_at

# These hold data, schemas, or the inputs of what is built from them, where `image` may be anything.
_KINDS_WITHOUT_IMAGES = (
    *("ConfigMap", "Secret", "CustomResourceDefinition"),
    *("HelmRelease", "Application", "ApplicationSet", "ResourceSet"),
)
_ENDS_OF_PATHS = (("image",), ("imageName",), ("image", "reference"))


def images_in(body: Any) -> Iterator[str]:
    """Yield the images that an object of any kind names."""
    if text_at(body, "kind") in _KINDS_WITHOUT_IMAGES:
        return
    for path, node in walk(body):
        is_image = any(path[-len(end) :] == end for end in _ENDS_OF_PATHS)
        is_label = not {"labels", "matchLabels", "annotations", "selector"}.isdisjoint(path)
        if is_image and not is_label and isinstance(node, str) and len(node.split()) == 1:
            yield str(node)
