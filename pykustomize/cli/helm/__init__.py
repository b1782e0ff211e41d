"""`pykustomize helm`: the commands of Helm that need no cluster, with Helm's own output.

Each is a module with a `COMMAND`, imported only when it runs.
"""

from importlib import import_module

from pykustomize.cli.arguments import Command, Group, dispatch, take_word
from pykustomize.cli.helm.flags import GLOBAL_FLAGS
from pykustomize.errors import InputError
from pykustomize.options import spelling_options

_COMMANDS = ("template", "show", "pull", "dependency", "repo", "version")
_ALIASES = {"inspect": "show", "fetch": "pull", "dep": "dependency", "dependencies": "dependency"}
_NEEDS = {
    **dict.fromkeys(("install", "upgrade", "uninstall", "delete", "rollback", "test"), "a cluster"),
    **dict.fromkeys(("list", "ls", "status", "get", "history"), "a cluster"),
    "plugin": "Helm's plugins",
    "verify": "a keyring",
}
_OWN_NAMES = {"helm_kube_version": "kube_version", "helm_dependency_build": "dependency_update"}


def group(names: tuple[str, ...] = _COMMANDS) -> Group:
    commands: dict[str, Command | Group]
    commands = {name: import_module(f"{__name__}.{name}").COMMAND for name in names}
    summary = "Render, show and fetch charts as helm 4.2.0 does, with no cluster."
    return Group(summary, commands, GLOBAL_FLAGS, _ALIASES)


def run(arguments: list[str]) -> int:
    word, rest = take_word(arguments, GLOBAL_FLAGS)
    if word == "help":
        return run([*rest, "--help"])
    if need := _NEEDS.get(word or ""):
        raise InputError(
            f"`helm {word}` needs {need}, which pykustomize does not use; "
            f"its `helm` has {', '.join(_COMMANDS)}"
        )
    name = _ALIASES.get(word or "", word)
    with spelling_options(as_flags=True, **_OWN_NAMES):
        return dispatch(group((name,) if name in _COMMANDS else _COMMANDS), "helm", arguments)
