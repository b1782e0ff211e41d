"""What the commands share that take several folders: their flags, progress and failures."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import Any, Generic, TypeVar

from pykustomize.base.parses import ParseCache
from pykustomize.cli.build_flags import add_build_flags, take_options
from pykustomize.cli.printing import print_error, print_progress, print_remarks
from pykustomize.commands.building import Remarks, joined_failures
from pykustomize.errors import BuildError
from pykustomize.kustomize.batch.roots import Root, roots_in
from pykustomize.kustomize.batch.workers import usable_cores, work_on_each
from pykustomize.kustomize.session import Session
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


class Outcome(Generic[_Done]):
    """What came of some work on each root."""

    def __init__(self, roots: Sequence[Root], are_named: bool) -> None:
        self.roots = roots
        self.are_named = are_named
        """Whether output and errors say which root they are of, as they need not for one folder."""
        self.done: dict[Root, _Done] = {}
        self.failures: dict[Root, BuildError] = {}
        """With `--keep-going`, a root that is done is here too if a followed object failed."""

    def print_failures(self) -> None:
        for root, error in self.failures.items():
            print_error(error, root.name if self.are_named else "")
        if self.failures and self.are_named:
            total = f"{len(self.roots)} roots" if len(self.roots) > 1 else "1 root"
            print_error(BuildError(f"{len(self.failures)} of {total} failed"))


def run_on_roots(
    keywords: dict[str, Any], work: Callable[[Session, Root], tuple[_Done, Remarks]]
) -> Outcome[_Done]:
    """Do the work on each root that the parsed arguments name, and print its warnings."""
    options, folders = checked_options(take_options(keywords)), keywords["folders"] or ["."]
    is_many = keywords["recursive"] or len(folders) > 1
    remarks = []
    with closing(Session.start(options, ParseCache(serves_many_builds=is_many))) as session:
        outcome = Outcome[_Done](roots_in(session, folders, keywords["recursive"]), is_many)
        results = work_on_each(session, outcome.roots, work, keywords["jobs"] or usable_cores())
        if is_many and not keywords["quiet"]:
            results = iter(with_progress(results, len(outcome.roots)))
        for root, result in zip(outcome.roots, results, strict=True):
            if isinstance(result, BuildError):
                outcome.failures[root] = result
            else:
                outcome.done[root] = result[0]
                remarks.append(result[1])
                if result[1].failures:
                    outcome.failures[root] = joined_failures(result[1].failures)
    if remarks:
        print_remarks(Remarks.of_run(remarks, options), keywords["quiet"])
    return outcome


def with_progress(results: Iterable[_Done], total: int) -> list[_Done]:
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
