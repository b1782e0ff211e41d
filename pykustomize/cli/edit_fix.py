"""`pykustomize edit fix`."""

from __future__ import annotations

import os
from argparse import ArgumentParser

from pykustomize.cli.build_flags import add_build_flags, parse, take_options
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_error, print_output, print_warnings
from pykustomize.commands.edit.builds import Builds
from pykustomize.commands.edit.file import open_kustomization
from pykustomize.commands.edit.fix import fix
from pykustomize.errors import BuildError, InputError
from pykustomize.kustomize.roots import kustomization_folders
from pykustomize.options import checked_options
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.files.view import Files


def parser() -> ArgumentParser:
    command = new_parser(
        "pykustomize edit fix",
        "Replace deprecated fields, if the output stays the same.\n"
        "The kustomization and its overlays are built before and after, with build's flags.\n"
        "Charts are rendered even without --enable-helm.",
        "pykustomize edit fix --recursive --vars",
    )
    command.add_argument("--vars", action="store_true", help="also turn vars into replacements")
    command.add_argument(
        "-r",
        "--recursive",
        action="store_true",
        help="fix each kustomization in and below this folder",
    )
    add_build_flags(command)
    return command


def run(arguments: list[str]) -> int:
    keywords = parse(parser(), arguments)
    keywords["enable_helm"] = True
    builds = Builds(checked_options(take_options(keywords)))
    if keywords["recursive"]:
        return _fix_all(builds, keywords["vars"])
    if not _fix_folder(os.curdir, builds, keywords["vars"]):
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
