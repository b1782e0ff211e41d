"""The `Builder`, through which the library does all that it does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from pykustomize.base.option_kinds import as_items, checked_target, checked_text
from pykustomize.base.parses import ParseCache
from pykustomize.commands import building
from pykustomize.commands.keywords import resolved
from pykustomize.commands.running import Run
from pykustomize.errors import BuildError
from pykustomize.kustomize.run import Built
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, FilePath, checked_options
from pykustomize.result import Result

if TYPE_CHECKING:
    from pykustomize.base.findings import Finding
    from pykustomize.commands.diff.results import Diff
    from pykustomize.commands.explain.keeping import Kept
    from pykustomize.history.results import FieldHistory
    from pykustomize.kustomize.batch.roots import Root

AnyTarget = FilePath | Mapping[str, Any]


class Builder:
    """Builds, checks, compares and explains with one set of options. It parses each file once.

    Every build reads the files again, so it sees what has changed, and looks up branches and
    version ranges again. What is kept between builds is bounded. A Builder is safe in many threads
    at once, and needs no closing.

    Args:
        **options: The keywords of `pykustomize.build`.

    Raises:
        InputError: An option has a bad value.
        TypeError: There is no such keyword.

    Example:
        >>> builder = pykustomize.Builder(enable_helm=True)
        >>> len(builder.build("overlay").resources)
        2
        >>> list(builder.build_all("."))
        ['overlay']
    """

    def __init__(self, **options: Unpack[BuildOptions]) -> None:
        self._options = {k: v for k, v in checked_options(options).items() if k in options}
        self._parses = ParseCache(serves_many_builds=True)
        self._recordings: Kept = {}

    def build(self, target: AnyTarget = ".", **options: Unpack[BuildOptions]) -> Result:
        """Build one kustomization, as `pykustomize.build` does.

        Args:
            target: A folder, a git URL, or a mapping that is the kustomization itself.
            **options: Keywords that take the place of the Builder's own, for this build only.

        Raises:
            BuildError: The build failed.
        """
        with self._run("build", options) as run:
            checked = checked_target(target)
            built = building.build(run.session, checked)
            building.write_if_asked(built, checked, run.options)
            run.note(building.Remarks.of(built))
        return Result(built, run.remarks)

    def build_all(
        self,
        folder: FilePath = ".",
        *,
        on_error: Callable[[str, BuildError], None] | None = None,
    ) -> dict[str, Result]:
        """Build every root in or below a folder, as `pykustomize build --recursive` does.

        A root is a kustomization that is no Component, and that no other one there lists. Hidden
        folders and the insides of charts are not searched. With the option `output`, each root
        is written to `OUTPUT/<its path below the folder>/manifests.yaml`, and the files of roots
        that are gone are removed.

        Args:
            folder: A folder or a git URL.
            on_error: Called with the path and the error of each root that fails. The other
                roots are then returned.

        Returns:
            The result of each root, by its path. A path starts with `folder`, has `/` between
            its parts, and can be given to `build`.

        Raises:
            BuildError: There is no root, or one failed and no `on_error` is given. Every root is
                tried first. The error is that of the first failure, with a note for each.
        """
        from pykustomize.commands.output import RootFiles, write_roots

        with self._run(
            "build", {}, targets=[checked_text("the folder", folder)], recursive=True
        ) as run:
            roots = run.roots()
            builds = run.on_each(roots, _build_root)
            # What `keep_going` went past is in its root's result.
            built_roots = {root.name for root, _ in builds}
            run.failures = [each for each in run.failures if each[0] not in built_roots]
            if on_error is None:
                run.raise_failures()
            else:
                for name, error in run.failures:
                    on_error(name, error)
            if run.options["output"]:
                write_roots(run, roots, {root: RootFiles.of(built) for root, built in builds})
        return {root.name: Result(built, building.Remarks.of(built)) for root, built in builds}

    def check(
        self,
        *targets: AnyTarget | Iterable[AnyTarget],
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        all: bool = False,
        recursive: bool = False,
        base: str | None = None,
        **options: Unpack[BuildOptions],
    ) -> list[Finding]:
        """Return the likely mistakes in some targets, as `pykustomize.check` does.

        That describes `select`, `ignore`, `all`, `recursive` and `base`. `options` are as in
        `build`.
        """
        from pykustomize.commands.check.running import check

        listed = [target for given in targets for target in as_items(given)]
        if targets and not listed:
            return []
        own = {"select": select, "ignore": ignore, "all": all, "recursive": recursive}
        with self._run("check", options, targets=listed, base=base, **own) as run:
            findings = check(run)
        if not run.options["keep_going"]:
            run.raise_failures()
        return findings

    def diff(
        self,
        *folders: FilePath,
        base: str | None = None,
        head: str | None = None,
        recursive: bool = False,
        ignore_fields: Sequence[str] = (),
        ignore_labels: Sequence[str] = (),
        show_secrets: bool = False,
        patch: bool = False,
        **options: Unpack[BuildOptions],
    ) -> Diff:
        """Return what differs between two folders or commits, as `pykustomize.diff` does.

        That describes `base`, `head`, `recursive`, `ignore_fields`, `ignore_labels`, `show_secrets`
        and `patch`. `options` are as in `build`.
        """
        from pykustomize.commands.diff.running import diff

        with self._run(
            "diff",
            options,
            targets=[checked_text("a folder", folder) for folder in folders],
            base=base,
            head=head,
            recursive=recursive,
            ignore_fields=ignore_fields,
            ignore_labels=ignore_labels,
            show_secrets=show_secrets,
            format="patch" if patch else "text",
        ) as run:
            result = diff(run)
        if not run.options["keep_going"]:
            run.raise_failures()
        return result

    def explain(
        self,
        target: AnyTarget,
        name: str | Mapping[str, Any],
        field: str | None = None,
        *,
        values: bool = False,
        show_secrets: bool = False,
        **options: Unpack[BuildOptions],
    ) -> list[FieldHistory]:
        """Return the histories of an object's fields, as `pykustomize.explain` does.

        That describes `name`, `field`, `values` and `show_secrets`. `options` are as in `build`.

        The next question about the same target needs no new build, unless a file that this one
        read or looked for has changed, or it downloads something that is not pinned.
        """
        from pykustomize.commands.explain.answers import Question, explain
        from pykustomize.commands.explain.keeping import recording_of

        subject = name if isinstance(name, Mapping) else checked_text("name", name)
        question = Question(subject, checked_text("field", field or ""), values, show_secrets)
        with (
            self._run("explain", options) as run,
            recording_of(run.session, checked_target(target), self._recordings) as recording,
        ):
            return [history for _, history in explain(run, recording, question)]

    def _run(self, command: str, options: BuildOptions, **own: Any) -> Run:
        """Of a command's `own` keywords, one that has its default leaves room for a setting."""
        checked_options(options)
        given = {name: value for name, value in own.items() if value or value == ""}
        return Run(resolved(command, {**self._options, **options, **given}), self._parses)


def for_one_call(options: BuildOptions) -> Builder:
    """Return a Builder that does not copy what it parses, since no other call will need it."""
    builder = Builder(**options)
    builder._parses.serves_many_builds = False
    return builder


def _build_root(session: Session, root: Root) -> tuple[Built, building.Remarks]:
    built = building.build(session, root.target)
    return built, building.Remarks.of(built)
