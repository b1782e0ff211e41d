"""What the commands share that take several folders: their flags and progress."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from typing import Any, TypeVar

from pykustomize.cli.build_flags import add_build_flags, take_options
from pykustomize.cli.printing import print_progress
from pykustomize.commands.running import Run
from pykustomize.kustomize.batch.workers import usable_cores
from pykustomize.options import checked_options

_Done = TypeVar("_Done")


def add_root_flags(parser: ArgumentParser) -> None:
    """Add the folders, the flags about them, and the flags of a build."""
    add = parser.add_argument
    add("folders", metavar="DIR", nargs="*", help="folders or git URLs (default: .)")
    add("-r", "--recursive", action="store_true", help="take every root below each folder")
    add(
        "-k",
        "--keep-going",
        action="store_true",
        help="go past roots and followed objects that fail",
    )
    add("-j", "--jobs", metavar="N", type=_job_count, help="use N processes (default: the cores)")
    add("-q", "--quiet", action="store_true", help="print no warnings")
    add_build_flags(parser)


def _job_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("it must be a whole number from 1 up")
    return int(text)


def run_of(keywords: dict[str, Any]) -> Run:
    """Return the run that the parsed arguments ask for."""
    options, jobs = checked_options(take_options(keywords)), keywords["jobs"] or usable_cores()
    return Run(options, jobs=jobs, counting=None if keywords["quiet"] else _with_progress)


def _with_progress(results: Iterable[_Done], total: int) -> list[_Done]:
    """Collect the results. A terminal gets a line that counts them, which is then wiped."""
    if not (sys.stderr and sys.stderr.isatty()):
        return list(results)
    collected = []
    try:
        print_progress(f"0 of {total} roots")
        for result in results:
            collected.append(result)
            print_progress(f"{len(collected)} of {total} roots")
    finally:
        print_progress("")
    return collected
