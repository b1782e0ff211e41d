"""The two sides of a comparison, and which of their roots are to be built."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pykustomize.batch.roots import Root, roots_below
from pykustomize.diffing.reach import Reach
from pykustomize.engine.kustomization import FILE_NAMES
from pykustomize.engine.roots import Listing, listing_of
from pykustomize.engine.session import Session
from pykustomize.errors import InputError
from pykustomize.options import option_name
from pykustomize.sources.commit_tree import CommitTree
from pykustomize.sources.commits import Commit, Repository
from pykustomize.sources.loader import Loader, git_location
from pykustomize.sources.paths import absolute_path, display_path, is_within


class Side(NamedTuple):
    """A commit or, with none, the files as they are."""

    commit: Commit | None = None
    name: str = ""

    def within(self, session: Session) -> Session:
        if self.commit is None:
            return session
        return session._replace(tree=CommitTree(self.commit, session.tree))

    def warnings_about(self, files_read: Iterable[str]) -> list[str]:
        """A change to a vendored chart that git ignores cannot be seen, so say that."""
        ignored = self.commit.ignored_among(files_read) if self.commit else []
        return [
            f"git ignores {display_path(path)}, so both sides take it as it is now"
            for path in ignored
        ]


class RootPair(NamedTuple):
    """One root on both sides. A side that lacks it has None."""

    old: Root | None
    new: Root | None

    @property
    def root(self) -> Root:
        """The one that names the pair."""
        return next(root for root in (self.new, self.old) if root)


class Sides(NamedTuple):
    old: Side
    new: Side
    roots: list[RootPair]


def two_folders(session: Session, old: str, new: str, recursive: bool) -> Sides:
    olds, news = (
        {
            below: Root(folder, below)
            for below in (roots_below(session, folder, True) if recursive else [os.curdir])
        }
        for folder in (old, new)
    )
    return Sides(Side(), Side(), _pairs(olds, news))


def two_commits(
    session: Session, folders: Sequence[str], base: str, head: str | None, recursive: bool
) -> Sides:
    """The old side is the merge base. The new one is `head`, or else the working tree."""
    repository = _repository_of(session, folders)
    given = [*session.options["supply"], *(session.options["source"] or {}).values()]
    borrowed = [os.path.realpath(path) for path in given]

    def side_at(commit: str, name: str) -> Side:
        return Side(Commit(repository, commit, borrowed, is_sparse=head is None), name)

    merge_base = repository.merge_base(base, "HEAD" if head is None else head)
    old = side_at(merge_base, f"{merge_base[:12]}, the merge base with {base}")
    new = Side() if head is None else side_at(repository.commit_of(head), head)
    assert old.commit is not None
    changed = old.commit.differences_from(new.commit) if new.commit else old.commit.not_on_disk
    trees = _Trees(old.within(session), new.within(session), changed)
    has_changed_link = trees.has_changed_link()
    are_roots_same = recursive and not (
        has_changed_link or _links_a_kustomization(old.commit) or trees.list_other_roots()
    )
    pairs: dict[str, RootPair] = {}
    for folder in folders:
        news = _roots_on(trees.new, folder, recursive)
        olds = news if are_roots_same else _roots_on(trees.old, folder, recursive)
        if not (olds or news):
            raise InputError(f"there is no kustomization to build in {Root(folder).name}")
        for pair in _pairs(olds, news):
            pairs.setdefault(absolute_path(pair.root.target), pair)
    if not changed:
        return Sides(old, new, [])
    reach = Reach(trees.new, changed)
    reached = (p for at, p in pairs.items() if has_changed_link or None in p or reach.includes(at))
    return Sides(old, new, list(reached))


class _Trees(NamedTuple):
    old: Session
    new: Session
    changed: set[str]

    def has_changed_link(self) -> bool:
        trees = self.old.tree, self.new.tree
        return any(tree.follow_link(path) != path for tree in trees for path in self.changed)

    def list_other_roots(self) -> bool:
        """Say whether a search for roots may end differently. A changed folder is a submodule."""
        old, new = self.old.new_loader(), self.new.new_loader()
        return any(
            old.files.is_folder(path)
            or new.files.is_folder(path)
            or _part_in_search(old, path) != _part_in_search(new, path)
            for path in self.changed
        )


def _part_in_search(loader: Loader, path: str) -> Listing | None:
    folder, name = os.path.split(path)
    is_looked_for = name in (*FILE_NAMES, "Chart.yaml") and loader.files.is_file(path)
    return listing_of(loader.at(folder)) if is_looked_for else None


def _links_a_kustomization(commit: Commit) -> bool:
    links = (path for path, entry in commit.entries.items() if entry.kind == "link")
    return any(os.path.basename(path) in FILE_NAMES for path in links)


def _roots_on(side: Session, folder: str, recursive: bool) -> dict[str, Root]:
    """Return a folder's roots by the way to each. A side may have none, or lack the folder."""
    files, path = side.new_loader().files, absolute_path(folder)
    if not files.is_folder(path):
        return {}
    if recursive:
        return {below: Root(folder, below) for below in roots_below(side, folder, required=False)}
    is_root = side.options["follow"] or not set(FILE_NAMES).isdisjoint(files.names_in(path))
    return {os.curdir: Root(folder)} if is_root else {}


def _pairs(olds: dict[str, Root], news: dict[str, Root]) -> list[RootPair]:
    paths = sorted(olds | news, key=lambda below: below.split("/"))
    return [RootPair(olds.get(below), news.get(below)) for below in paths]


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
    return Repository(top)
