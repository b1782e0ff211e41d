"""The one way in which the commands and the library build a target."""

import os
from collections.abc import Iterable
from typing import NamedTuple, Self

from pykustomize.engine.run import Built, Target, build_target
from pykustomize.engine.session import Session
from pykustomize.observer import UNOBSERVED, Observer
from pykustomize.options import BuildOptions, option_name
from pykustomize.sources.urls import display_url


def build(session: Session, target: Target, observer: Observer = UNOBSERVED) -> Built:
    return build_target(session, target, observer)


def write_if_asked(built: Built, options: BuildOptions) -> None:
    if path := options["output"]:
        from pykustomize.engine.output import write_output

        write_output(built.resources, os.fspath(path))


class Remarks(NamedTuple):
    """What builds say on standard error when they succeed."""

    warnings: list[str]
    debug_lines: list[str]
    stand_ins_used: set[str]

    @classmethod
    def of(cls, built: Built) -> Self:
        return cls(list(built.report.warnings), built.report.debug_lines, built.stand_ins_used)

    @classmethod
    def of_run(cls, each_build: Iterable[Self], options: BuildOptions) -> Self:
        """Join the remarks of a run's builds, each said once, and add those about its options."""
        builds = list(each_build)
        used = set().union(*(build.stand_ins_used for build in builds))
        warnings = [warning for build in builds for warning in build.warnings]
        if options["helm_command"] is not None:
            unused = option_name("helm_command")
            warnings.append(f"{unused} is not used: charts are rendered without helm")
        warnings += (
            f"{option_name('source')} is not used: nothing here comes from {display_url(url)}"
            for url in options["source"] or ()
            if builds and url not in used
        )
        debug_lines = (line for build in builds for line in build.debug_lines)
        return cls(list(dict.fromkeys(warnings)), list(dict.fromkeys(debug_lines)), used)
