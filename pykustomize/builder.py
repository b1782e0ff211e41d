"""The `Builder`, which outlives one build."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any, Unpack

from pykustomize.base.option_kinds import checked_text
from pykustomize.base.parses import ParseCache
from pykustomize.commands import building
from pykustomize.errors import BuildError
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, FilePath, checked_options
from pykustomize.result import Result


class Builder:
    """Builds many times with one set of options, and parses each file and chart only once.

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
        self._options = checked_options(options)
        self._parses = ParseCache(serves_many_builds=True)

    def build(
        self, target: FilePath | Mapping[str, Any] = ".", **options: Unpack[BuildOptions]
    ) -> Result:
        """Build one kustomization, as `pykustomize.build` does.

        Args:
            target: A folder, a git URL, or a mapping that is the kustomization itself.
            **options: Keywords that take the place of the Builder's own, for this build only.

        Raises:
            BuildError: The build failed.
        """
        return build_one(target, checked_options(self._options | options), self._parses)

    def build_all(
        self,
        folder: FilePath = ".",
        *,
        on_error: Callable[[str, BuildError], None] | None = None,
    ) -> dict[str, Result]:
        """Build every root in or below a folder, as `pykustomize build --recursive` does.

        A root is a kustomization that is no Component, and that no other one there lists. Hidden
        folders and the insides of charts are not searched. With the option `output`, each root
        is written to `OUTPUT/<its path below the folder>/manifests.yaml`.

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
        from pykustomize.kustomize.batch import output, roots, workers
        from pykustomize.kustomize.output import texts_by_file

        with closing(Session.start(self._options, self._parses)) as session:
            found = roots.roots_in(session, [checked_text("the folder", folder)], recursive=True)
            work = workers.work_on_each(session, found, lambda s, r: building.build(s, r.target))
            outcomes = dict(zip(found, work, strict=True))
        failures = {r.name: each for r, each in outcomes.items() if isinstance(each, BuildError)}
        _report(failures, on_error)
        builds = {r: each for r, each in outcomes.items() if not isinstance(each, BuildError)}
        results = {
            root: Result(built, building.Remarks.of(built)) for root, built in builds.items()
        }
        if path := self._options["output"]:
            texts = [(root.below, texts_by_file(built)) for root, built in builds.items()]
            output.write_each(os.fspath(path), texts)
        return {root.name: result for root, result in results.items()}


def build_one(
    target: FilePath | Mapping[str, Any], options: BuildOptions, parses: ParseCache | None = None
) -> Result:
    root = target if isinstance(target, Mapping) else checked_text("the target", target)
    with closing(Session.start(options, parses)) as session:
        built = building.build(session, root)
    building.write_if_asked(built, options)
    return Result(built, building.Remarks.of_run([building.Remarks.of(built)], options))


def _report(
    failures: Mapping[str, BuildError], on_error: Callable[[str, BuildError], None] | None
) -> None:
    if on_error is not None:
        for name, error in failures.items():
            on_error(name, error)
    elif failures:
        first = next(iter(failures.values()))
        for name, error in failures.items():
            first.add_note(f"The root {name} failed" + ("." if error is first else f": {error}"))
        raise first
