"""The settings file. It comes with the tree, so it grants nothing."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from pykustomize import yaml
from pykustomize.base.option_kinds import Option, Pairs, Switch, Targets, Texts
from pykustomize.base.places import Place
from pykustomize.base.trees import map_leaves
from pykustomize.base.wording import nearest
from pykustomize.errors import InputError, NotAllowedError
from pykustomize.options import OPTIONS
from pykustomize.sources.files.paths import absolute_path, display_path, is_within, system_path
from pykustomize.sources.files.view import Files
from pykustomize.sources.loader import git_location

FILE_NAME = ".pykustomize.yaml"

_Table = Mapping[str, Option]


def nearest_settings_file() -> str | None:
    """Look in the working folder, and above it as far as its repository goes."""
    files, folder = Files(), absolute_path(os.curdir)
    top = files.enclosing_repository(folder) or folder
    while not files.is_file(path := os.path.join(folder, FILE_NAME)):
        if folder == top:
            return None
        folder = os.path.dirname(folder)
    if not is_within(files.real_path(path), files.real_path(top)):
        raise NotAllowedError("it is a link that leads out of the repository", display_path(path))
    return path


def with_settings(
    given: Mapping[str, Any], path: str, own: _Table, others: Iterable[_Table]
) -> dict[str, Any]:
    """Add to a command's `given` options what the file says of them. What is given wins."""
    file = _SettingsFile(path)
    known = [pair for table in (own, OPTIONS, *others) for pair in _by_key(table).items()]
    settings: dict[str, Any] = {}
    for key in file.tree:
        with file.place.child(key):
            settings |= file.setting(key, own, known)
    if "exclude" in settings and "exclude" not in given:
        settings["exclude_from"] = file.folder
    for name in settings.keys() & given.keys():
        if isinstance(own[name], Pairs):
            settings[name] |= own[name].checked(name, given[name])
        else:
            del settings[name]
    return dict(given) | settings


def _by_key(table: _Table) -> dict[str, tuple[str, Option]]:
    """Return the options that a file can name, each after its keyword."""
    named = ((name, each) for name, each in table.items() if each.help or isinstance(each, Targets))
    return {option.flag_for(name): (name, option) for name, option in named}


class _SettingsFile:
    def __init__(self, path: str) -> None:
        self._files, path = Files(), absolute_path(system_path(path))
        self.folder = self._files.real_path(os.path.dirname(path))
        self._top = self._files.enclosing_repository(self.folder) or self.folder
        name = display_path(path)
        self.place = Place(name, yaml.decode(self._files.read_bytes(path), name))
        # As it is spelled, so that the version 1.30 is not the number 1.3.
        tree = yaml.read(self.place.text, yaml.RESOURCE, name)
        self.tree = {} if yaml.is_null(tree) else tree
        if type(self.tree) is not dict:
            message = "it must be a mapping of flags, as in `follow: true`"
            raise self.place.error(message + yaml.typo_hint(tree))

    def setting(
        self, key: str, own: _Table, known: list[tuple[str, tuple[str, Option]]]
    ) -> dict[str, Any]:
        """Return a key's value by its keyword, or nothing if it is only for other commands."""
        options = [pair for each, pair in known if each == key]
        if not options:
            [meant] = nearest(key.lstrip("-"), (each for each, _ in known))
            hint = yaml.typo_hint(key) or f'; the nearest known key is "{meant}"'
            raise InputError(f'unknown key "{yaml.shown_key(key)}"{hint}')
        (name, option), node = options[0], self.tree[key]
        if option.grants and self._value(key, option, node) != option.checked(key, None):
            message = f"{key} {option.grants}, so it is taken only from the command line"
            raise NotAllowedError(message)
        # The commands have different formats.
        text = yaml.text_at(self.tree, key)
        is_for_others = text not in option.choices and any(text in o.choices for _, o in options)
        if own.get(name) is not option or is_for_others or yaml.is_null(node):
            return {}
        return {name: self._value(key, option, node)}

    def _value(self, key: str, option: Option, node: Any) -> Any:
        value = map_leaves(
            node, lambda leaf: None if yaml.is_null(leaf) else str(yaml.text_of(leaf))
        )
        if isinstance(option, Switch) and value is not None:
            value = yaml.read_scalar(value, yaml.CONFIG) if isinstance(value, str) else None
            if type(value) is not bool:
                raise InputError(f"{key} must be true or false")
        if type(value) is dict and not isinstance(option, Pairs):
            raise InputError(f"{key} must be {'a list' if isinstance(option, Texts) else 'text'}")
        value = option.checked(key, value)
        if not option.is_path:
            return value
        if isinstance(option, Pairs):
            return map_leaves(value, self._path)
        return tuple(map(self._path, value))

    def _path(self, written: Any) -> str:
        if not isinstance(written, str) or git_location(written):
            raise InputError("a path in the repository is expected here")
        path = os.path.normpath(os.path.join(self.folder, system_path(written)))
        if not is_within(self._files.real_path(path), self._top):
            raise NotAllowedError(f"{written} leads out of the repository")
        return display_path(path)
