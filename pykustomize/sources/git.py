"""Fetches one commit of a repository with the git program, in the steps that kustomize takes."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from subprocess import CompletedProcess
from urllib.parse import unquote

from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.git_url import GitLocation
from pykustomize.sources.programs import has_terminal, run_program, summary_of
from pykustomize.sources.retries import PassingFault, with_retries
from pykustomize.sources.urls import display_url, github_user, split_login

# A build inside a git hook inherits these, and they would turn our commands on that repository.
_REPOSITORY_VARIABLES = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
}
_SETTINGS = (
    # A relative hooksPath in the user's configuration would run the fetched repository's scripts.
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    # Nothing may go on working in the folder after the command ends.
    "gc.auto=0",
    "maintenance.auto=false",
)
_NO_REDIRECTS = "http.followRedirects=false"
# The order in which git tries a short name; see gitrevisions(7).
_REF_PATTERNS = (
    "{}",
    "refs/{}",
    "refs/tags/{}",
    "refs/heads/{}",
    "refs/remotes/{}",
    "refs/remotes/{}/HEAD",
)
_PASSING_FAULT = re.compile(
    r"(?:returned error:|HTTP) (?:429|5\d\d)|early EOF|unexpected disconnect"
    r"|Connection reset|Empty reply from server"
)


class _Redirected(DownloadError):
    """The server redirected git, which was told not to follow."""


class Git:
    """Works for one location, in an empty folder that is ours alone."""

    def __init__(self, location: GitLocation, folder: str) -> None:
        _check_location(location)
        self._location = location
        self._url = location.repository
        self._ref = location.ref or "HEAD"
        self._folder = folder
        self._run("init", "--quiet")

    def remote_object(self) -> str | None:
        """Ask which object the ref names now, without fetching it."""
        listing = self._ask_remote("ls-remote")
        objects = {line.partition("\t")[2]: line.partition("\t")[0] for line in listing.split("\n")}
        names = (pattern.format(self._ref) for pattern in _REF_PATTERNS)
        return next((objects[name] for name in names if name in objects), None)

    def check_out(self) -> str:
        """Fill the folder with the ref's files, and return the object that the ref named."""
        self._ask_remote("fetch", "--quiet", "--depth=1")
        # Submodules with relative URLs start from the origin.
        self._run("remote", "add", "--", "origin", self._url)
        self._run("checkout", "--quiet", "FETCH_HEAD", "--")
        if self._location.submodules:
            # A remote repository must not bring in one from this machine.
            settings = [] if self._url.startswith("file://") else ["protocol.file.allow=never"]
            self._run("submodule", "--quiet", "update", "--init", "--recursive", settings=settings)
        return self._run("rev-parse", "FETCH_HEAD").stdout.strip()

    def _ask_remote(self, *arguments: str) -> str:
        try:
            return self._ask_without_leaking_login(arguments)
        except _Redirected:
            self._url = self._moved_url()
            return self._ask_without_leaking_login(arguments)

    def _ask_without_leaking_login(self, arguments: tuple[str, ...]) -> str:
        # Once git has logged in, it shows the login to any host that it is redirected to.
        settings = [_NO_REDIRECTS] if split_login(self._url)[1] else []
        return self._run(*arguments, "--", self._url, self._ref, settings=settings).stdout

    def _moved_url(self) -> str:
        """Return where a redirect leads, with the login only if that is the same server."""
        from pykustomize.sources.origins import origin_of

        # The oldest protocol lists refs in one request, whose login curl keeps from other hosts.
        listing = self._run("ls-remote", "--", self._url, "HEAD", settings=["protocol.version=0"])
        redirect = re.search(r"redirecting to (https?://\S+)", listing.stderr)
        if redirect is None:
            return self._url
        moved = split_login(redirect[1])[0].removesuffix("/")
        if not origin_of(self._url).shares_logins_with(origin_of(moved)):
            return moved
        return moved.replace("//", f"//{split_login(self._url)[1]}@", 1)

    def _run(self, *arguments: str, settings: Sequence[str] = ()) -> CompletedProcess[str]:
        return with_retries(lambda: self._run_once(arguments, [*_SETTINGS, *settings]))

    def _run_once(self, arguments: Sequence[str], settings: list[str]) -> CompletedProcess[str]:
        location = self._location
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
        failure = f"cannot fetch {location}: git {arguments[0]}"
        try:
            result = run_program(command, location.timeout, b"", self._folder, _environment())
        except TimeoutError:
            raise DownloadError(
                f"{failure} took more than {location.timeout:g} s; "
                "allow more with timeout=SECONDS in the URL's query"
            ) from None
        if result.returncode == 0:
            return result
        message = f"{failure} failed: {_summary(result.stderr, location.repository)}"
        if _PASSING_FAULT.search(result.stderr):
            raise PassingFault(message)
        if _NO_REDIRECTS in settings and "returned error: 30" in result.stderr:
            raise _Redirected(message)
        raise DownloadError(message)


def _check_location(location: GitLocation) -> None:
    repository, ref = location.repository, location.ref
    # git passes a ref on to other commands, not always after a "--".
    if ref.startswith("-") or not ref.isprintable():
        raise InputError(f"{ref!r} is not the name of a branch, a tag or a commit")
    # git takes NAME::ADDRESS for a program to run, and ssh takes -HOST for an option.
    is_command = re.match(r"[\w+.-]*::|(?:ssh://)?(?:[^/@]*@)?\[?-", unquote(repository))
    if is_command or not repository.isprintable():
        raise InputError(f"{display_url(repository)!r} is not the URL of a git repository")


def _environment() -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    # Passing faults and redirects are known by their English wording.
    environment["LANGUAGE"] = "en"
    if not has_terminal():
        environment |= {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    return environment


def _summary(stderr: str, repository: str) -> str:
    """Return git's first complaints, with every login taken out."""
    text = stderr.partition("\n\n")[0].replace("fatal: ", "")
    user, _, password = split_login(repository)[1].partition(":")
    # A login without a password is a token, except for ssh.
    secret = password or ("" if repository.startswith("ssh://") else user)
    if secret := secret or github_user(repository):
        text = text.replace(secret, "***").replace(unquote(secret), "***")
    return summary_of(text)
