"""`edit fix`: replaces deprecated fields, unless that would change what any build prints."""

from __future__ import annotations

from pykustomize.commands.edit.builds import Builds
from pykustomize.commands.edit.deprecated import JSON_PATCH_MOVES, deprecated_fields, modernize
from pykustomize.commands.edit.draft import Draft
from pykustomize.commands.edit.file import KustomizationFile
from pykustomize.commands.edit.variables import convert_vars
from pykustomize.errors import BuildError, ResourceError

_WHY_VARS_DIFFER = (
    "Vars are filled in after all overlays and name hashes, and replacements before them. "
    "Without --vars, only the other fields are replaced."
)


def fix(file: KustomizationFile, builds: Builds, with_vars: bool) -> list[str]:
    """Return the fields that were replaced. After an error, the file is as it was."""
    names = deprecated_fields(file.fields)
    if file.fields.get("vars") and not with_vars:
        names.remove("vars")
        file.warnings.append(f"{file.name}: vars stays; --vars turns it into replacements")
    if names:
        try:
            file.write(_fixed_text(file, builds, with_vars and bool(file.fields.get("vars"))))
        except BuildError as error:
            raise type(error)(f"left as it is: {error}", file.name) from None
    return names


def _fixed_text(file: KustomizationFile, builds: Builds, with_vars: bool) -> str:
    folders = builds.that_hold(file)
    text = _without_vars(file, builds, folders) if with_vars else file.text
    moves = JSON_PATCH_MOVES if file.fields.get("patchesJson6902") else JSON_PATCH_MOVES[:1]
    refusals: dict[str, str] = {}
    for move_json_patches in moves:
        draft = Draft(text)
        modernize(draft, move_json_patches)
        fixed = draft.finish()
        if fixed not in refusals:
            refusals[fixed] = builds.change_from(file, fixed, folders)
        if not refusals[fixed]:
            return fixed
    raise ResourceError(next(iter(refusals.values())))


def _without_vars(file: KustomizationFile, builds: Builds, folders: list[str]) -> str:
    dropped, draft = Draft(file.text), Draft(file.text)
    dropped.fields.remove("vars")
    unexpanded = builds.with_text(folders[0], file, dropped.finish())
    unused = convert_vars(draft, builds.present(folders[0]).resources, unexpanded.resources)
    text = draft.finish()
    if change := builds.change_from(file, text, folders):
        raise ResourceError(f"with replacements for its vars, {change}\n{_WHY_VARS_DIFFER}")
    if unused:
        file.warnings.append(f"{file.name}: dropped the unused vars {', '.join(unused)}")
    return text
