"""What Flux leaves out of a source: links, ignored files, and what it does not check out."""

import os
from collections.abc import Sequence

from pykustomize import limits
from pykustomize.base.lazy import lazy
from pykustomize.base.reports import Report
from pykustomize.go.gitignore import IgnorePatterns
from pykustomize.sources.files.paths import is_within, path_below
from pykustomize.sources.files.tree import FileTree
from pykustomize.sources.loader import Loader

_IGNORE_FILE = ".sourceignore"
_GIT_FILES = (".git", ".gitignore", ".gitmodules", ".gitattributes")
# These go only if the user gives no pattern at all.
_DEFAULT_SUFFIXES = (".jpg", ".jpeg", ".gif", ".png", ".wmv", ".flv", ".tar.gz", ".zip")
_DEFAULT_NAMES = (
    *(".github", ".circleci", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml"),
    *("cloudbuild.yaml", "codeship-services.yml", "codeship-steps.yml"),
    *(".goreleaser.yml", ".sops.yaml", ".flux.yaml"),
)


class _Subset:
    """A FileTree that lacks some of what is below `top`, a loader that sees it all."""

    def __init__(self, tree: FileTree, top: Loader) -> None:
        self._tree = tree
        self._top = top
        self._verdicts: dict[str, bool] = {}

    def _leaves_out(self, path: str) -> bool:
        """Decide on a file or a folder below the top."""
        raise NotImplementedError

    def lacks(self, path: str) -> bool:
        if path not in self._verdicts:
            is_below = path != self._top.root and is_within(path, self._top.root)
            self._verdicts[path] = is_below and self._leaves_out(path)
        return self._verdicts[path]

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(path) and not self.lacks(path)

    def is_folder(self, path: str) -> bool:
        return self._tree.is_folder(path) and not self.lacks(path)

    def follow_link(self, path: str) -> str:
        real = self._tree.follow_link(path)
        return path if real == path or self.lacks(path) else real

    def names_in(self, folder: str) -> list[str]:
        names = [] if self.lacks(folder) else self._tree.names_in(folder)
        return [name for name in names if not self.lacks(os.path.join(folder, name))]

    def read_bytes(self, path: str) -> bytes:
        return self._tree.read_bytes(path)

    def on_disk(self, folder: str) -> str:
        return self._tree.on_disk(folder)


class SparseCheckout(_Subset):
    """Flux compares the text of paths, so `apps/web` also brings `apps/web-old`."""

    def __init__(self, tree: FileTree, top: Loader, paths: Sequence[str]) -> None:
        super().__init__(tree, top)
        self._starts = tuple(path.removeprefix("./") for path in paths)

    def _leaves_out(self, path: str) -> bool:
        inner = path_below(path, self._top.root)
        is_on_the_way = any(start.startswith(f"{inner}/") for start in self._starts)
        return not (is_on_the_way or inner.startswith(self._starts))


class WithoutIgnored(_Subset):
    """Lacks what `.sourceignore` files name, and `more_patterns`, which is a source's `ignore`."""

    def __init__(self, tree: FileTree, top: Loader, more_patterns: str = "") -> None:
        super().__init__(tree, top)
        excess = f"matching {_IGNORE_FILE} is past the limit of {limits.IGNORE_STEPS:,} steps"
        self._spend = limits.Budget(limits.IGNORE_STEPS, excess).spend
        self._more_patterns = IgnorePatterns(more_patterns, self._spend)
        self._patterns_by_folder: dict[str, IgnorePatterns] = {}

    def _leaves_out(self, path: str) -> bool:
        """An ignored folder stays if a pattern brings back something in it."""
        files = self._top.files
        if os.path.basename(path) == ".git":
            return True
        if not self._is_ignored(path_below(path, self._top.root).split("/"), files.is_folder(path)):
            return False
        names = files.names_in(path) if files.is_real_folder(path) else []
        return all(self.lacks(os.path.join(path, name)) for name in names)

    def _is_ignored(self, steps: list[str], is_folder: bool) -> bool:
        """The last pattern that matches decides. Those of deeper folders come later."""
        rules = [(self._patterns_in("/".join(steps[:n])), steps[n:]) for n in range(len(steps))]
        for patterns, below in reversed([*rules, (self._more_patterns, steps)]):
            if (verdict := patterns.ignores(below, is_folder)) is not None:
                return verdict
        if any(step in _GIT_FILES for step in steps):
            return True
        is_default = any(s in _DEFAULT_NAMES or s.endswith(_DEFAULT_SUFFIXES) for s in steps)
        return is_default and not self._has_patterns

    def _patterns_in(self, folder: str) -> IgnorePatterns:
        if folder not in self._patterns_by_folder:
            file = os.path.join(folder, _IGNORE_FILE)
            text = self._top.read_text(file) if self._top.is_file(file) else ""
            self._patterns_by_folder[folder] = IgnorePatterns(text, self._spend)
        return self._patterns_by_folder[folder]

    @lazy
    def _has_patterns(self) -> bool:
        if self._more_patterns.patterns or self._patterns_in("").patterns:
            return True
        top = self._top.root
        return any(
            self._patterns_in(path_below(os.path.dirname(path), top)).patterns
            for path in self._top.files.walk(top, lambda folder: os.path.basename(folder) != ".git")
            if os.path.basename(path) == _IGNORE_FILE
        )


class Artifact(WithoutIgnored):
    """A source as Flux packs it, which is also without links."""

    def __init__(self, tree: FileTree, top: Loader, more_patterns: str, report: Report) -> None:
        super().__init__(tree, top, more_patterns)
        self._report = report

    def _leaves_out(self, path: str) -> bool:
        files, folder = self._top.files, os.path.dirname(path)
        if files.real_path(path) == path:
            return super()._leaves_out(path)
        if files.real_path(folder) != folder:
            return self.lacks(folder)
        may_matter = path.endswith((".yaml", ".yml", ".json", ".tpl")) or files.is_folder(path)
        if may_matter and not super()._leaves_out(path):
            link, effect = self._top.display(path), "which Flux leaves out of a source"
            self._report.warn_alike(f"{link} is a link, {effect}", link, f"are links, {effect}")
        return True
