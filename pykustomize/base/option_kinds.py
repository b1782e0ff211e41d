"""The kinds of option, and how each checks what a caller gives it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pykustomize.errors import InputError


class Option:
    """`help` is empty for a flag that `--help` hides, and None where there is no flag.

    With `from_environment`, the command also reads the variable PYKUSTOMIZE_NAME.
    With `target_only`, the objects that are followed get the default: no controller knows of it.
    `grants` says why a settings file, which comes with the tree, may not give it.
    With `is_path`, its values are paths, which in a settings file start from that file's folder.
    """

    choices: Sequence[str] = ()

    def __init__(
        self,
        help: str | None,
        metavar: str | None = None,
        *,
        flag: str = "",
        short: str = "",
        from_environment: bool = False,
        target_only: bool = False,
        grants: str = "",
        is_path: bool = False,
    ) -> None:
        self.help = help
        self.metavar = metavar
        self.short = short
        self.from_environment = from_environment
        self.target_only = target_only
        self.grants = grants
        self.is_path = is_path
        self._flag = flag

    def flag_for(self, name: str) -> str:
        """Return its long name on the command line and in a settings file, with no `--`."""
        return self._flag or name.replace("_", "-")

    def checked(self, name: str, value: Any) -> Any:
        """Return the value in the form that a build uses. None stands for the default."""
        raise NotImplementedError


class Switch(Option):
    def checked(self, name: str, value: Any) -> bool:
        return bool(value)


class Text(Option):
    def checked(self, name: str, value: Any) -> str | None:
        return None if value is None else checked_text(name, value)


class Count(Option):
    def checked(self, name: str, value: Any) -> int | None:
        if value is not None and not (str(value).isdecimal() and int(value) > 0):
            raise InputError(f"{name} must be a whole number from 1 up")
        return None if value is None else int(value)


class Choice(Option):
    def __init__(
        self,
        help: str,
        choices: Sequence[str],
        default: str | None = None,
        **traits: Any,
    ) -> None:
        super().__init__(help, **traits)
        self.choices = choices
        self._default = default

    def checked(self, name: str, value: Any) -> str | None:
        return checked_choice(name, value, self.choices) if value else self._default


class Texts(Option):
    def checked(self, name: str, value: Any) -> tuple[str, ...]:
        return checked_texts(name, value)


class Choices(Texts):
    """`find_choices` is called only once they are needed, since it may import much."""

    def __init__(
        self, help: str, metavar: str, find_choices: Callable[[], Iterable[str]], **traits: Any
    ) -> None:
        super().__init__(help, metavar, **traits)
        self._find_choices = find_choices

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return list(self._find_choices())

    def checked(self, name: str, value: Any) -> tuple[str, ...]:
        return tuple(
            checked_choice(name, each, self.choices) for each in checked_texts(name, value)
        )


class Targets(Texts):
    """Folders or git URLs and, in the library, mappings that are kustomizations."""

    def checked(self, name: str, value: Any) -> tuple[Any, ...]:
        return tuple(map(checked_target, as_items(["."] if value is None else value)))


class Pairs(Texts):
    """A mapping in the library, and a repeated `KEY=VALUE` on the command line."""

    def checked(self, name: str, value: Any) -> Any:
        if not isinstance(value, Mapping):
            parts = [text.partition("=") for text in checked_texts(name, value)]
            if not all(key and equals for key, equals, _ in parts):
                raise InputError(f"each {name} must have the form {self.metavar}")
            value = {key: text for key, _, text in parts}
        return {
            checked_text(f"a key of {name}", key): checked_text(f"a value of {name}", text)
            for key, text in value.items()
        }


class ChoicePairs(Pairs):
    def __init__(self, help: str, key: str, choices: Sequence[str]) -> None:
        super().__init__(help, f"{key}={'|'.join(choices)}")
        self._choices = choices

    def checked(self, name: str, value: Any) -> Any:
        pairs = super().checked(name, value).items()
        return {key: checked_choice(f"{name} {key}", text, self._choices) for key, text in pairs}


class FileContents(Option):
    def checked(self, name: str, value: Any) -> dict[str, str | bytes]:
        if not isinstance(value, Mapping | None):
            raise InputError(f"{name} must be a mapping, not {type(value).__name__}")
        contents = {}
        for path, content in (value or {}).items():
            if not isinstance(content, str | bytes):
                raise InputError(f"{name}[{path!r}] must be text or bytes")
            contents[checked_text(f"a path in {name}", path)] = content
        return contents


class Callback(Option):
    def checked(self, name: str, value: Any) -> Any:
        if not (value is None or callable(value)):
            raise InputError(f"{name} must be a function")
        return value


class Callbacks(Option):
    def checked(self, name: str, value: Any) -> tuple[Any, ...]:
        functions = tuple(as_items(value or ()))
        if not all(map(callable, functions)):
            raise InputError(f"each of {name} must be a function")
        return functions


def checked_text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be text, not {type(value).__name__}")
    text = os.fsdecode(value)
    if "\0" in text:
        raise InputError(f"{name} cannot hold a NUL character")
    return text


def checked_target(target: object) -> str | Mapping[str, Any]:
    return target if isinstance(target, Mapping) else checked_text("the target", target)


def checked_texts(name: str, values: object) -> tuple[str, ...]:
    return tuple(checked_text(f"each of {name}", value) for value in as_items(values or ()))


def checked_choice(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def as_items(given: object) -> list[Any]:
    """Where a list is wanted, one item may stand for it."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
        return list(given)
    return [given]
