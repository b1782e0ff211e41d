"""Reads an argument of `kustomize edit set image`, which is how Argo CD writes images too."""

from pykustomize.errors import InputError
from pykustomize.kustomize.transformers.images import split_image

_KEEP = "*"


def parse_image(argument: str) -> tuple[str, dict[str, str]]:
    """image = [name "="] new-name [":" tag] ["@" digest]

    Return the name of an entry of `images`, and the fields to set in it. `*` keeps a field.
    """
    name, reference = argument.split("=", 1) if "=" in argument else ("", argument)
    new_name, tag, digest = split_image(reference)
    if new_name == argument:
        raise InputError(f'"{argument}" sets nothing; write NAME:TAG, NAME@DIGEST or NAME=NEW_NAME')
    wanted = {"newName": name and new_name, "newTag": tag, "digest": digest, "tagSuffix": ""}
    return name or new_name, {field: text for field, text in wanted.items() if text != _KEEP}
