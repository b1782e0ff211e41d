"""Fetches one commit of a repository with the git program, in the steps that kustomize takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from subprocess import CompletedProcess
from urllib.parse import unquote

from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.git.command import check_ref, git_command, git_environment
from pykustomize.sources.git.url import GitLocation
from pykustomize.sources.http.retries import PassingFault, with_retries
from pykustomize.sources.programs import run_program, summary_of
from pykustomize.sources.urls import display_url, github_user, split_login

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
        listing = self._ask_remote("ls-remote", ref=self._ref)
        objects = {line.partition("\t")[2]: line.partition("\t")[0] for line in listing.split("\n")}
        names = (pattern.format(self._ref) for pattern in _REF_PATTERNS)
        return next((objects[name] for name in names if name in objects), None)

    def remote_tags(self) -> list[str]:
        listing = self._ask_remote("ls-remote", "--tags", "--refs", ref="*")
        return re.findall(r"\trefs/tags/(.+)", listing)

    def check_out(self) -> str:
        """Fill the folder with the ref's files, and return the object that the ref named."""
        self._ask_remote("fetch", "--quiet", "--depth=1", ref=self._ref)
        # Submodules with relative URLs start from the origin.
        self._run("remote", "add", "--", "origin", self._url)
        self._run("checkout", "--quiet", "FETCH_HEAD", "--")
        if self._location.submodules:
            # A remote repository must not bring in one from this machine.
            settings = [] if self._url.startswith("file://") else ["protocol.file.allow=never"]
            self._run("submodule", "--quiet", "update", "--init", "--recursive", settings=settings)
        return self._run("rev-parse", "FETCH_HEAD").stdout.strip()

    def _ask_remote(self, *arguments: str, ref: str) -> str:
        try:
            return self._ask_without_leaking_login(arguments, ref)
        except _Redirected:
            self._url = self._moved_url()
            return self._ask_without_leaking_login(arguments, ref)

    def _ask_without_leaking_login(self, arguments: tuple[str, ...], ref: str) -> str:
        # Once git has logged in, it shows the login to any host that it is redirected to.
        settings = [_NO_REDIRECTS] if split_login(self._url)[1] else []
        return self._run(*arguments, "--", self._url, ref, settings=settings).stdout

    def _moved_url(self) -> str:
        """Return where a redirect leads, with the login only if that is the same server."""
        from pykustomize.sources.http.servers import server_of

        # The oldest protocol lists refs in one request, whose login curl keeps from other hosts.
        listing = self._run("ls-remote", "--", self._url, "HEAD", settings=["protocol.version=0"])
        redirect = re.search(r"redirecting to (https?://\S+)", listing.stderr)
        if redirect is None:
            return self._url
        moved = split_login(redirect[1])[0].removesuffix("/")
        if not server_of(self._url).shares_logins_with(server_of(moved)):
            return moved
        return moved.replace("//", f"//{split_login(self._url)[1]}@", 1)

    def _run(self, *arguments: str, settings: Sequence[str] = ()) -> CompletedProcess[str]:
        return with_retries(lambda: self._run_once(arguments, settings))

    def _run_once(self, arguments: Sequence[str], settings: Sequence[str]) -> CompletedProcess[str]:
        location = self._location
        command = git_command(arguments, settings)
        failure = f"cannot fetch {location}: git {arguments[0]}"
        try:
            result = run_program(command, location.timeout, b"", self._folder, git_environment())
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
    repository = location.repository
    check_ref(location.ref)
    # git takes NAME::ADDRESS for a program to run, and ssh takes -HOST for an option.
    is_command = re.match(r"[\w+.-]*::|(?:ssh://)?(?:[^/@]*@)?\[?-", unquote(repository))
    if is_command or not repository.isprintable():
        raise InputError(f"{display_url(repository)!r} is not the URL of a git repository")


def _summary(stderr: str, repository: str) -> str:
    """Return git's first complaints, with every login taken out."""
    text = stderr.partition("\n\n")[0].replace("fatal: ", "")
    user, _, password = split_login(repository)[1].partition(":")
    # A login without a password is a token, except for ssh.
    secret = password or ("" if repository.startswith("ssh://") else user)
    if secret := secret or github_user(repository):
        text = text.replace(secret, "***").replace(unquote(secret), "***")
    return summary_of(text)
