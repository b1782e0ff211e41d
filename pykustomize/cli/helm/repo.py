"""`helm repo`, on Helm's own repositories.yaml and saved indexes."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

from pykustomize import yaml
from pykustomize.base.option_kinds import checked_choice
from pykustomize.cli.arguments import ANY_NUMBER, ONE_OR_MORE, Arguments, Command, Flag, Group
from pykustomize.cli.helm.charts import LOGIN_FLAGS, PASS_CREDENTIALS, access_of, new_workspace
from pykustomize.cli.helm.flags import accepted
from pykustomize.cli.helm.table import format_table
from pykustomize.cli.printing import print_note, print_output
from pykustomize.errors import BuildError, DownloadError, InputError
from pykustomize.helm.repositories import changing_repositories, forget_index, save_index
from pykustomize.sources.charts.helm_config import ChartRepository, read_repositories
from pykustomize.sources.charts.index import ChartIndex
from pykustomize.sources.urls import display_url, index_url, is_http_url
from pykustomize.sources.workspace import Workspace

UPDATING = "Hang tight while we grab the latest from your chart repositories...\n"
UPDATED = "Update Complete. ⎈Happy Helming!⎈\n"


def _add(given: Arguments) -> None:
    name, url = given.operands
    if "/" in name or os.sep in name:
        raise InputError(f"repository name ({name}) contains '/', please specify a different name")
    if not is_http_url(url):
        raise InputError("a repository needs an https:// or http:// URL; a registry is not added")
    access = access_of(given)._replace(password=_password(given))
    added = ChartRepository(name, url, access._replace(repository_config="", registry_config=""))
    with changing_repositories(access) as repositories, new_workspace() as workspace:
        if name in repositories and not given.is_on("force-update"):
            if repositories[name] != added:
                raise InputError(
                    f"repository name ({name}) already exists, please specify a different name"
                )
            print_output(f'"{name}" already exists with the same configuration, skipping\n')
            return
        save_index(name, _index_of(added, given, workspace), given.text("repository-cache"))
        repositories[name] = added
    print_output(f'"{name}" has been added to your repositories\n')


def _password(given: Arguments) -> str:
    if given.text("password") or not given.text("username"):
        return given.text("password")
    if given.is_on("password-stdin"):
        return sys.stdin.read().removesuffix("\n").removesuffix("\r")
    if not sys.stdin.isatty():
        raise InputError("--username needs --password, --password-stdin or a terminal")
    from getpass import getpass

    return getpass()


def _index_of(repository: ChartRepository, given: Arguments, workspace: Workspace) -> bytes:
    access = repository.access._replace(repository_config=given.text("repository-config"))
    data = workspace.downloads.index(repository.url, access)
    ChartIndex(data, display_url(index_url(repository.url))).names()
    return data


def update_indexes(
    repositories: Iterable[ChartRepository], given: Arguments, workspace: Workspace
) -> list[str]:
    """Save each index, saying how that went. Return the URLs of those that failed."""
    failed = []
    for repository in repositories:
        url = display_url(repository.url)
        which = f'the "{repository.name or url}" chart repository'
        try:
            index = _index_of(repository, given, workspace)
            if repository.name:
                save_index(repository.name, index, given.text("repository-cache"))
        except BuildError as error:
            failed.append(url)
            where = f" ({url})" if repository.name else ""
            print_output(f"...Unable to get an update from {which}{where}:\n\t{error}\n")
        else:
            print_output(f"...Successfully got an update from {which}\n")
    return failed


def _update(given: Arguments) -> None:
    repositories = read_repositories(access_of(given))
    if not repositories:
        raise InputError("no repositories found. You must add one before updating")
    names = [repository.name for repository in repositories]
    for name in given.operands:
        if name not in names:
            raise InputError(f"no repositories found matching '{name}'.  Nothing will be updated")
    print_output(UPDATING)
    with new_workspace() as workspace:
        chosen = [each for each in repositories if each.name in (given.operands or names)]
        if failed := update_indexes(chosen, given, workspace):
            raise DownloadError(f"failed to update the following repositories: {', '.join(failed)}")
    print_output(UPDATED)


def _list(given: Arguments) -> None:
    form = checked_choice("--output", given.text("output", "table"), ("table", "json", "yaml"))
    rows = [(each.name, each.url) for each in read_repositories(access_of(given))]
    entries = [{"name": name, "url": url} for name, url in rows]
    if form != "table":
        print_output(yaml.write(entries) if form == "yaml" else yaml.write_json(entries) + "\n")
    elif rows:
        print_output(format_table(rows if given.is_on("no-headers") else [("NAME", "URL"), *rows]))
    else:
        print_note("no repositories to show")


def _remove(given: Arguments) -> None:
    for name in given.operands:
        with changing_repositories(access_of(given)) as repositories:
            if not repositories:
                raise InputError("no repositories configured")
            if repositories.pop(name, None) is None:
                raise InputError(f'no repo named "{name}" found')
        forget_index(name, given.text("repository-cache"))
        print_output(f'"{name}" has been removed from your repositories\n')


_ADD_FLAGS = (
    Flag("force-update", help="replace a repository of that name"),
    *LOGIN_FLAGS,
    Flag("password-stdin", help="read the password from standard input"),
    PASS_CREDENTIALS,
    *accepted("allow-deprecated-repos", "timeout"),
)
_LIST_FLAGS = (
    Flag("output", "FORMAT", "table, json or yaml", "o"),
    Flag("no-headers", help="leave out the table's first row"),
)

COMMAND = Group(
    "Keep Helm's list of chart repositories.",
    {
        "add": Command(
            "Add a repository, and save its index.",
            _add,
            _ADD_FLAGS,
            "NAME URL",
            range(2, 3),
            "example https://charts.example.com",
        ),
        "update": Command(
            "Save the indexes anew.", _update, accepted("", "timeout"), "[NAME...]", ANY_NUMBER
        ),
        "list": Command("List the repositories.", _list, _LIST_FLAGS),
        "remove": Command("Remove repositories.", _remove, (), "NAME...", ONE_OR_MORE, "example"),
    },
    aliases={"ls": "list", "up": "update", "rm": "remove"},
)
