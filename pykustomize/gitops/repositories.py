"""Finds the files of a git source: a folder given by `source`, the working tree or a download."""

import os

from pykustomize.errors import NotAllowedError
from pykustomize.gitops.following import Following
from pykustomize.gitops.working_tree import SourceFiles
from pykustomize.options import option_name
from pykustomize.sources.charts.versions import TagFilter
from pykustomize.sources.files.paths import display_path, is_within
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.urls import display_url


def working_tree_as(source_name: str, following: Following) -> SourceFiles:
    tree = following.working_tree
    if not tree.is_repository:
        following.report.warn(
            f"there is no git repository here, so {display_path(tree.source.folder)} is taken "
            f"for the top of the source; {option_name('source')} can give another folder for "
            f"{source_name}"
        )
    return tree.source


def local_repository(
    url: str, following: Following, pin: str = "", branch: str = "", path: str = ""
) -> SourceFiles | None:
    """Return the folder that `source` gives for a URL, or the working tree if it is that.

    `pin` is the commit, tag or range that the source asks for, if it follows no `branch`.
    `path` is what is wanted of it, which may be only on that branch.
    """
    if folder := following.workspace.stand_in(url):
        return SourceFiles(folder, GitLocation(url))
    if not following.working_tree.has_url(url):
        return None
    if branch and not pin and _is_only_on(branch, path, following):
        following.report.warn(
            f"the working tree lacks {path}, so it is read from the branch {branch} of "
            f"{display_url(url)}"
        )
        return None
    warn_of_pin(url, pin, following)
    return following.working_tree.source


def _is_only_on(branch: str, path: str, following: Following) -> bool:
    top, files = following.working_tree.source.folder, following.workspace.files
    wanted = os.path.normpath(os.path.join(top, f"./{path}"))
    if not is_within(wanted, top) or files.is_folder(wanted) or files.is_file(wanted):
        return False
    return following.working_tree.is_only_on(branch, wanted, following.session.own_commits)


def warn_of_pin(url: str, pin: str, following: Following) -> None:
    if pin:
        following.report.warn(
            f"the working tree stands for {display_url(url)} at {pin}, so the cluster may get "
            f"other files; {option_name('source')} can give another folder for that URL"
        )


def downloaded_repository(
    location: GitLocation, following: Following, pin: str, versions: str, only: TagFilter
) -> SourceFiles:
    """Return the files of a git repository for which no local folder stands.

    With a range of `versions`, the newest tag in it takes the place of the location's ref.
    A repository that stands at one of our own commits is a mirror of the working tree.
    """
    is_local = _is_on_this_machine(location.repository)
    if is_local and following.lookups.has_remote_input:
        raise NotAllowedError(f"a remote source may not read the local repository {location}")
    downloads, own_commits = following.workspace.downloads, following.session.own_commits
    if versions:
        location.ref = downloads.newest_tag(location.repository, versions, only)
    if own_commits and (
        location.ref in own_commits or downloads.commit_of(location) in own_commits
    ):
        warn_of_pin(location.repository, pin, following)
        return following.working_tree.source
    following.has_downloaded |= not is_local
    return SourceFiles(following.workspace.checkout(location), location, is_download=True)


def _is_on_this_machine(url: str) -> bool:
    """git reads a URL as a path unless it has a scheme, or a colon before its first slash."""
    return url.lower().startswith("file:") or ":" not in url.partition("/")[0][2:]
