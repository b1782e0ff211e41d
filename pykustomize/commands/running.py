"""What one command, or one call of the library, is given, and what it collects."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar, Unpack, cast

from pykustomize.base.lazy import lazy
from pykustomize.base.parses import ParseCache
from pykustomize.base.reports import Omission
from pykustomize.base.wording import counted, few_of
from pykustomize.commands.building import Remarks
from pykustomize.errors import BuildError
from pykustomize.kustomize.session import Session
from pykustomize.options import OPTIONS, BuildOptions
from pykustomize.sources.files.paths import absolute_path, is_within, path_below

if TYPE_CHECKING:
    from pykustomize.go.gitignore import IgnorePatterns
    from pykustomize.kustomize.batch.roots import Root


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=_Named)
_Done = TypeVar("_Done")

Counting = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes results on as they come, given their number, and shows how far the work is."""


class Run:
    """Use it in a `with` block. When that ends well, `on_warning` gets the run's warnings.

    `jobs` is the most processes to use, or None for one on each core.
    """

    def __init__(
        self,
        keywords: Mapping[str, Any],
        parses: ParseCache | None = None,
        jobs: int | None = 1,
        counting: Counting | None = None,
    ) -> None:
        self.keywords = keywords
        """Every option of the command, as `keywords.resolved` gives them."""
        self.options = cast(BuildOptions, {name: keywords[name] for name in OPTIONS})
        self.session = Session.start(self.options, parses)
        self.failures: list[tuple[str, BuildError]] = []
        """Of roots, and of followed objects that `keep_going` went past, after the root's name."""
        self.root_count = 0
        self.has_many_roots = False
        """Whether output and errors must say which root they are of."""
        self.builds_every_root = True
        """If not, a `source` that no build used may be for another root."""
        self.excluded: list[Any] = []
        """The roots that `exclude` left out."""
        self._jobs = jobs
        self._counting = counting
        self._remarks: list[Remarks] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.session.close()
        if error is None and (on_warning := self.options["on_warning"]):
            for warning in self.remarks.warnings:
                on_warning(warning)

    def roots(self) -> list[Root]:
        """Return the folders that were named or, with `recursive`, the roots below them."""
        from pykustomize.kustomize.batch.roots import roots_in

        folders = [each for each in self.keywords["targets"] if isinstance(each, str)]
        self.expect_many_roots(self.keywords["recursive"] or len(folders) > 1)
        return self.not_excluded(roots_in(self.session, folders, self.keywords["recursive"]))

    def expect_many_roots(self, are_many: bool) -> None:
        self.has_many_roots = are_many
        self.session.parses.serves_many_builds |= are_many

    def not_excluded(self, roots: list[_Item]) -> list[_Item]:
        """A folder that was named counts even so, unless it was named to be searched."""
        if self.keywords["recursive"]:
            self.excluded = [root for root in roots if self.excludes(root.name, is_folder=True)]
        if names := [root.name for root in self.excluded]:
            count = counted(len(names), "root")
            self.warn(Omission(f"left out {count} by `exclude`: {few_of(names)}"))
        return [root for root in roots if root.name not in names]

    def excludes(self, path: str, is_folder: bool = False) -> bool:
        top, path = absolute_path(self.keywords["exclude_from"] or "."), absolute_path(path)
        if not (self.keywords["exclude"] and is_within(path, top)):
            return False
        return bool(self._exclusions.ignores(path_below(path, top).split("/"), is_folder))

    @lazy
    def _exclusions(self) -> IgnorePatterns:
        from pykustomize.go.gitignore import IgnorePatterns

        return IgnorePatterns("\n".join(self.keywords["exclude"]), lambda steps: None)

    def on_each(
        self, roots: Sequence[_Item], work: Callable[[Session, _Item], tuple[_Done, Remarks]]
    ) -> list[tuple[_Item, _Done]]:
        """Return what the work gives for each root on which it does not fail."""
        from pykustomize.kustomize.batch.workers import usable_cores, work_on_each

        self.root_count += len(roots)
        results: Iterable[tuple[_Done, Remarks] | BuildError]
        results = work_on_each(self.session, roots, work, self._jobs or usable_cores())
        if self._counting and len(roots) > 1:
            results = self._counting(results, len(roots))
        done = []
        for root, result in zip(roots, results, strict=True):
            if isinstance(result, BuildError):
                self.failures.append((root.name, result))
            else:
                done.append((root, result[0]))
                self.note(result[1], root.name)
        return done

    def aside(self, **options: Unpack[BuildOptions]) -> Run:
        """Return a run in the same session, whose remarks count only if this one adopts them."""
        from copy import copy

        other = copy(self)
        other.session = self.session._replace(options=self.options | options)
        other.failures, other._remarks, other.root_count = [], [], 0
        return other

    def adopt(self, aside: Run, roots: Collection[str]) -> None:
        """Take over its warnings, and the failures of some roots."""
        self._remarks += aside._remarks
        self.failures += (each for each in aside.failures if each[0] in roots)
        self.root_count += len(roots)

    def note(self, remarks: Remarks, root: str = "") -> None:
        self._remarks.append(remarks)
        self.failures += ((root, failure) for failure in remarks.failures)

    def warn(self, warning: str) -> None:
        self.note(Remarks([warning], [], set()))

    @property
    def remarks(self) -> Remarks:
        options = self.options if self.builds_every_root else self.options | {"source": None}
        return Remarks.of_run(self._remarks, options)

    def raise_failures(self) -> None:
        """Raise the first failure, if there is one. With many roots, it has a note for each."""
        for _, first in self.failures[:1]:
            for name, error in self.failures if self.has_many_roots else ():
                first.add_note(
                    f"The root {name} failed" + ("." if error is first else f": {error}")
                )
            raise first
