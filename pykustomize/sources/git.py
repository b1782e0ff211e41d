"""Fetches one commit of a repository with the git program, in the steps that kustomize takes."""

from __future__ import annotations

import os
import re
from urllib.parse import unquote

from pykustomize import limits
from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.git_url import GitLocation
from pykustomize.sources.programs import has_terminal, run_program
from pykustomize.sources.retries import PassingFault, with_retries
from pykustomize.sources.urls import display_url, split_login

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
_LINES_SHOWN = 4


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
            self._run("submodule", "--quiet", "update", "--init", "--recursive")
        return self._run("rev-parse", "FETCH_HEAD").strip()

    def _ask_remote(self, *arguments: str) -> str:
        try:
            return self._run(*arguments, "--", self._url, self._ref)
        except _Redirected:
            self._url = _follow_redirects(self._url)
            return self._run(*arguments, "--", self._url, self._ref)

    def _run(self, *arguments: str) -> str:
        return with_retries(lambda: self._run_once(arguments))

    def _run_once(self, arguments: tuple[str, ...]) -> str:
        location = self._location
        settings = list(_SETTINGS)
        if arguments[0] == "submodule" and not location.repository.startswith("file://"):
            # A remote repository must not bring in one from this machine.
            settings.append("protocol.file.allow=never")
        guards_login = arguments[0] in ("fetch", "ls-remote") and split_login(self._url)[1]
        if guards_login:
            # Once git has logged in, it shows the login to any host that it is redirected to.
            settings.append("http.followRedirects=false")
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
            return result.stdout
        message = f"{failure} failed: {_summary(result.stderr, location.repository)}"
        if _PASSING_FAULT.search(result.stderr):
            raise PassingFault(message)
        if guards_login and "returned error: 30" in result.stderr:
            raise _Redirected(message)
        raise DownloadError(message)


def _follow_redirects(url: str) -> str:
    """Return where a repository has moved to, with its login only if that is the same origin."""
    from pykustomize.sources.web import Request, Web, origin_of

    discovery = "/info/refs?service=git-upload-pack"
    response = Web().send(Request(url.removesuffix("/") + discovery, limits.FILE_BYTES))
    moved = split_login(response.url)[0].partition("/info/refs")[0]
    if origin_of(moved) != origin_of(url):
        return moved
    return moved.replace("//", f"//{split_login(url)[1]}@", 1)


def _check_location(location: GitLocation) -> None:
    repository, ref = location.repository, location.ref
    # git passes a ref on to other commands, not always after a "--".
    if ref.startswith("-") or not ref.isprintable():
        raise InputError(f"{ref!r} is not the name of a branch, a tag or a commit")
    # git takes NAME::ADDRESS for a program to run, and ssh takes -HOST for an option.
    is_command = re.match(r"[\w+.-]*::|(?:ssh://)?(?:[^/@]*@)?\[?-", unquote(repository))
    # git would take part of a password with an unescaped "/" for the host, and print it.
    has_bad_login = display_url(repository) != split_login(repository)[0]
    if is_command or has_bad_login or not repository.isprintable():
        raise InputError(f"{display_url(repository)!r} is not the URL of a git repository")


def _environment() -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    # Passing faults are known by their English wording.
    environment["LANGUAGE"] = "en"
    if not has_terminal():
        environment |= {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    return environment


def _summary(stderr: str, repository: str) -> str:
    """Return git's first complaints on one line, with every login taken out."""
    text = re.sub(r"//[^/\s]*@", "//", stderr)
    user, _, password = split_login(repository)[1].partition(":")
    # A login without a password is a token, except for ssh.
    secret = password or ("" if repository.startswith("ssh://") else user)
    if secret:
        text = text.replace(secret, "***").replace(unquote(secret), "***")
    lines = [
        line.strip().removeprefix("fatal: ") for line in text.partition("\n\n")[0].splitlines()
    ]
    summary = "; ".join(list(filter(None, lines))[:_LINES_SHOWN])
    return "".join(filter(str.isprintable, summary))
