"""The two sides of a comparison, and which of their roots are to be built."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from pykustomize.commands.diff.search import RootSearch, on_both_sides
from pykustomize.errors import InputError
from pykustomize.kustomize.batch.roots import Root, roots_below
from pykustomize.kustomize.run import enter_target
from pykustomize.kustomize.session import Session
from pykustomize.options import option_name
from pykustomize.sources.files.paths import absolute_path, display_path, is_within
from pykustomize.sources.git.commit_tree import CommitTree
from pykustomize.sources.git.commits import Commit
from pykustomize.sources.git.repository import Repository
from pykustomize.sources.loader import git_location


class Side(NamedTuple):
    """A commit or, with none, the files as they are."""

    commit: Commit | None = None
    name: str = ""
    own_commits: frozenset[str] = frozenset()
    """Those that the comparison starts from. A git source that stands at one is this side."""

    @contextmanager
    def opened(self, session: Session) -> Iterator[Session]:
        session = session._replace(own_commits=self.own_commits)
        if self.commit is None:
            yield session
            return
        given = [*session.options["supply"], *(session.options["source"] or {}).values()]
        lent = [os.path.realpath(path) for path in given]
        with closing(CommitTree(self.commit, session.tree, lent)) as tree:
            yield session._replace(tree=tree)


class RootPair(NamedTuple):
    """One root on both sides. A side that lacks it has None."""

    old: Root | None
    new: Root | None

    @property
    def root(self) -> Root:
        """The one that names the pair."""
        return next(root for root in (self.new, self.old) if root)

    @property
    def name(self) -> str:
        return self.root.name


class Sides(NamedTuple):
    old: Side
    new: Side
    roots: list[RootPair]
    """Of two commits, only those that the change can reach."""
    changed: list[tuple[str, str]]
    """The files that may differ, among those that the builds should see: the old and new path."""


def sides_of(
    session: Session, folders: Sequence[str], base: str | None, head: str | None, recursive: bool
) -> Sides:
    if base is not None:
        return two_commits(session, folders or [os.curdir], base, head, recursive)
    if head is not None:
        raise InputError(f"{option_name('head')} needs {option_name('base')}")
    if len(folders) != 2:
        raise InputError(f"give two folders to compare, or {option_name('base')} with a git ref")
    return two_folders(session, folders[0], folders[1], recursive)


def two_folders(session: Session, old: str, new: str, recursive: bool) -> Sides:
    olds = news = [os.curdir]
    if recursive:
        olds, news = (roots_below(session, folder, required=True) for folder in (old, new))
        old_top, new_top = enter_target(session, old), enter_target(session, new)
        olds, news = on_both_sides(old_top, olds, new_top, news)
    return Sides(Side(), Side(), _pairs(old, new, olds, news), _files_of(session, old, new))


def two_commits(
    session: Session, folders: Sequence[str], base: str, head: str | None, recursive: bool
) -> Sides:
    """The old side is the merge base. The new one is `head`, or else the working tree."""
    repository = _repository_of(session, folders)
    merge_base = repository.merge_base(base, "HEAD" if head is None else head)
    start = Commit(repository, merge_base, is_sparse=head is None)
    own = frozenset({merge_base, repository.commit_of(base)})
    old = Side(start, f"{merge_base[:12]}, the merge base with {base}", own)
    new, changed = Side(own_commits=own), start.not_on_disk
    if head is not None:
        end = Commit(repository, repository.commit_of(head), is_sparse=False)
        new, changed = Side(end, head, own), start.compare_with(end)
    with old.opened(session) as old_session, new.opened(session) as new_session:
        search = RootSearch(old_session, new_session, changed, start.links())
        pairs: dict[str, RootPair] = {}
        for folder in folders:
            for pair in _pairs(folder, folder, *search.roots_in(folder, recursive)):
                pairs.setdefault(absolute_path(pair.root.target), pair)
        reached = [pair for at, pair in pairs.items() if None in pair or search.is_reached(at)]
        named = [new_session.new_loader(folder).root for folder in folders]
    seen = [repository.top] if session.options["follow"] else named
    files = [(path, path) for path in changed if any(is_within(path, top) for top in seen)]
    return Sides(old, new, reached, files)


def _files_of(session: Session, old: str, new: str) -> list[tuple[str, str]]:
    """Pair the files on disk that are the same way below two folders."""
    if git_location(old) or git_location(new) or session.options["files"]:
        return []
    files, tops = session.new_loader().files, [session.new_loader(each).root for each in (old, new)]
    ways = {
        os.path.relpath(path, top)
        for top in tops
        for path in files.walk(top, lambda folder: not os.path.basename(folder).startswith("."))
    }
    return [(os.path.join(tops[0], way), os.path.join(tops[1], way)) for way in ways]


def _pairs(old: str, new: str, olds: Iterable[str], news: Iterable[str]) -> list[RootPair]:
    """Pair the roots that are the same way below two folders."""
    old_roots = {below: Root(old, below) for below in olds}
    new_roots = {below: Root(new, below) for below in news}
    ways = sorted(old_roots | new_roots, key=lambda below: below.split("/"))
    return [RootPair(old_roots.get(below), new_roots.get(below)) for below in ways]


def _repository_of(session: Session, folders: Sequence[str]) -> Repository:
    files, flag = session.new_loader().files, option_name("base")
    if any(map(git_location, folders)):
        raise InputError(f"{flag} takes local folders; to compare two git URLs, give just those")
    paths = [files.real_path(absolute_path(folder)) for folder in folders]
    top = files.enclosing_repository(paths[0])
    if top is None:
        raise InputError(f"{flag} needs a git repository, and {display_path(paths[0])} is in none")
    for path in paths:
        if not is_within(path, top):
            raise InputError(f"{display_path(path)} is not in the repository {display_path(top)}")
    return Repository(top, session.options["offline"])
