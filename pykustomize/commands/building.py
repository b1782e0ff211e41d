"""The one way in which the commands and the library build a target."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from pykustomize.base.reports import joined_warnings
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import BuildError, InputError
from pykustomize.kustomize.observer import UNOBSERVED, Observer
from pykustomize.kustomize.run import (
    Built,
    Target,
    build_chart_folder,
    build_target,
    enter_target,
    is_chart_folder,
)
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, option_name
from pykustomize.sources.urls import display_url

if TYPE_CHECKING:
    from pykustomize.gitops.attempts import Attempts


def build(
    session: Session,
    target: Target,
    observer: Observer = UNOBSERVED,
    attempts: "Attempts | None" = None,
) -> Built:
    recording, reads = session.recording()
    try:
        return _build(recording, target, observer, attempts)._replace(reads=reads)
    except BuildError as error:
        error._files_read = reads.files()
        raise


def _build(
    session: Session, target: Target, observer: Observer, attempts: "Attempts | None"
) -> Built:
    options = session.options
    if not options["follow"]:
        for name in ("supply", "substitute"):
            if options.get(name):
                raise InputError(f"{option_name(name)} needs {option_name('follow')}")
        with session.new_build(enter_target(session, target), observer) as context:
            # `build` refuses a chart's folder, as kustomize does. What watches a build takes it.
            if observer is not UNOBSERVED and is_chart_folder(target, context.loader):
                return build_chart_folder(context)
            return build_target(target, context)
    from pykustomize.gitops.follow import follow

    built = follow(session, target, observer, attempts)
    if built.failures and not options["keep_going"]:
        raise joined_failures(built.failures)
    return built


def joined_failures(failures: Sequence[BuildError]) -> BuildError:
    """Return an error like the first, whose notes give the others."""
    first, *others = failures
    joined = type(first)(first.message, first.file, first.line)
    joined.__notes__ = [*getattr(first, "__notes__", ())]
    for other in others:
        joined.__notes__ += [f"Error: {other}", *getattr(other, "__notes__", ())]
    return joined


def write_if_asked(built: Built, target: Target, options: BuildOptions) -> None:
    if options["output"]:
        from pykustomize.commands.output import write_target

        write_target(built, target, options)


class Remarks(NamedTuple):
    """What builds say on standard error when they succeed."""

    warnings: list[str]
    debug_lines: list[str]
    matched_arguments: set[str]
    failures: Sequence[BuildError] = ()
    """Those of followed objects, which `keep_going` went past. `of_run` leaves them out."""

    @classmethod
    def of(cls, built: Built) -> Self:
        report = built.report
        return cls(
            list(report.warnings), report.debug_lines, built.matched_arguments, built.failures
        )

    @classmethod
    def of_run(cls, each_build: Iterable[Self], options: BuildOptions) -> Self:
        """Join the remarks of a run's builds, each said once, and add those about its options."""
        builds = list(each_build)
        used = set().union(*(build.matched_arguments for build in builds))
        warnings = [warning for build in builds for warning in build.warnings]
        if options["helm_command"] is not None:
            unused = option_name("helm_command")
            warnings.append(f"{unused} is not used: charts are rendered without helm")
        warnings += (
            f"{option_name('source')} is not used: nothing here comes from {display_url(url)}"
            for url in options["source"] or ()
            if builds and url not in used
        )
        warnings += (
            f"{option_name(name)} matches no followed object with {pattern}"
            for name, patterns in (("skip", options["skip"]), ("only", options["only"]))
            for pattern in patterns
            if builds and pattern not in used
        )
        debug_lines = (line for build in builds for line in build.debug_lines)
        return cls(joined_warnings(warnings), list(dict.fromkeys(debug_lines)), used)
