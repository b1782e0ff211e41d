"""The URLs that a local repository goes by, as its configuration and ssh's spell them."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from pykustomize.errors import DownloadError
from pykustomize.sources.programs import find_program, run_program

_SECONDS = 30
_SSH_HOST = re.compile(r"(?:(?:git\+)?ssh://|(?![^/]*://)(?=[^/:]{2,}:))(?:[^/@]*@)?(\w[\w.-]*)")
# GitHub, GitLab and Bitbucket also take SSH on port 443, at ssh.github.com or altssh.gitlab.com.
_SECOND_SSH_HOST = re.compile(r"^(alt)?ssh\.")


class Aliases:
    def __init__(self, repository: str) -> None:
        settings = _settings(repository, r"^(remote\..*url|url\..*\.insteadof|core\.sshcommand)$")
        self._remotes = [value for key, value in settings if key.startswith("remote.")]
        self._rewrites = {
            start: key.removeprefix("url.").removesuffix(".insteadof")
            for key, start in reversed(settings)
            if key.startswith("url.")
        }
        self._ssh_command = os.environ.get("GIT_SSH_COMMAND", dict(settings).get("core.sshcommand"))

    def rewritten(self, url: str) -> str:
        """Apply the longest `insteadOf` that fits."""
        start = max(filter(url.startswith, self._rewrites), key=len, default=None)
        return url if start is None else self._rewrites[start] + url[len(start) :]

    def remote_urls(self) -> list[str]:
        """Return the URL of each remote as it is written, and as git rewrites it."""
        return list(dict.fromkeys([*self._remotes, *map(self.rewritten, self._remotes)]))

    def urls_behind_ssh_hosts(self) -> Iterator[str]:
        """Yield the remotes' URLs with the `HostName` that the user's ssh gives their hosts.

        ssh is asked only about the user's own remotes, since a `Match exec` runs with the host.
        """
        for url in self.remote_urls():
            if (host := _SSH_HOST.match(url)) and (name := _host_name(host[1], self._ssh_command)):
                path = re.sub(r"^:\d+/" if "://" in url else "^:", "", url[host.end() :])
                for each in (name, _SECOND_SSH_HOST.sub("", name)):
                    yield f"ssh://{each}/{path.lstrip('/')}"


def _settings(repository: str, pattern: str) -> list[tuple[str, str]]:
    git_folder = os.path.join(repository, ".git")
    if not (os.path.exists(git_folder) and find_program("git")):
        return []
    command = ["git", f"--git-dir={git_folder}", "config", "--null", "--get-regexp", pattern]
    records = run_program(command, _SECONDS).stdout.split("\0")[:-1]
    return [(key, value) for key, _, value in (each.partition("\n") for each in records)]


def _host_name(host: str, ssh_command: str | None) -> str | None:
    """`ssh -G` prints its configuration, and connects to nothing. Git's own command is not run."""
    with suppress(DownloadError, TimeoutError, ValueError):  # no ssh, or a quote is left open
        files = (file for flag, file in pairwise(shlex.split(ssh_command or "")) if flag == "-F")
        flags = [f"-F{os.path.expanduser(file)}" for file in files]
        command = ["ssh", "-G", *flags, "-o", "CanonicalizeHostname=no", "--", host]
        if found := re.search(r"(?m)^hostname (\S+)", run_program(command, _SECONDS).stdout):
            return found[1]
    return None
