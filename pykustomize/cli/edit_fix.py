"""`pykustomize edit fix`."""

from __future__ import annotations

import os

from pykustomize.cli.arguments import Arguments, Command, Flag
from pykustomize.cli.build_flags import flags_of, typed_keywords
from pykustomize.cli.printing import print_error, print_output, print_warnings
from pykustomize.commands.edit.builds import Builds
from pykustomize.commands.edit.file import open_kustomization
from pykustomize.commands.edit.fix import fix
from pykustomize.errors import BuildError, InputError
from pykustomize.kustomize.roots import kustomization_folders
from pykustomize.options import OPTIONS, checked_options
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.files.view import Files

_OPTIONS = {name: option for name, option in OPTIONS.items() if name not in ("config", "output")}


def _run(given: Arguments) -> int:
    builds = Builds(checked_options(typed_keywords(given, _OPTIONS) | {"enable_helm": True}))
    if given.is_on("recursive"):
        return _fix_all(builds, given.is_on("vars"))
    if not _fix_folder(os.curdir, builds, given.is_on("vars")):
        print_output("nothing to fix\n")
    return 0


def _fix_all(builds: Builds, with_vars: bool) -> int:
    folders = list(kustomization_folders(Files(), absolute_path(os.curdir)))
    if not folders:
        raise InputError("there is no kustomization in or below this folder")
    fixed = declined = 0
    for folder in folders:
        try:
            fixed += _fix_folder(folder, builds, with_vars)
        except BuildError as error:
            print_error(error)
            declined += 1
    others = len(folders) - fixed - declined
    print_output(f"{fixed} fixed, {declined} declined, {others} with nothing to fix\n")
    return 1 if declined else 0


def _fix_folder(folder: str, builds: Builds, with_vars: bool) -> bool:
    with open_kustomization(folder) as file:
        replaced = fix(file, builds, with_vars)
    print_warnings(file.warnings)
    if replaced:
        print_output(f"{file.name}: replaced {', '.join(replaced)}\n")
    return bool(replaced)


COMMAND = Command(
    "Replace deprecated fields, if the output stays the same.\n"
    "The kustomization and its overlays are built before and after, with build's flags.\n"
    "Charts are rendered even without --enable-helm.",
    _run,
    (
        Flag("vars", help="also turn vars into replacements"),
        Flag("recursive", help="fix each kustomization in and below this folder", short="r"),
        *flags_of(_OPTIONS),
    ),
    example="--recursive --vars",
)
