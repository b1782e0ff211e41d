"""The commands that change `configMapGenerator` and `secretGenerator`, which `field` names."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from contextlib import closing

from pykustomize.commands import building
from pykustomize.commands.edit import paths
from pykustomize.commands.edit.file import Fields, KustomizationFile
from pykustomize.errors import BuildError, InputError
from pykustomize.kube.resource import DEFAULT_NAMESPACE
from pykustomize.kustomize.session import Session
from pykustomize.options import checked_options


def add_generator(
    field: str,
    file: KustomizationFile,
    name: str,
    *,
    namespace: str,
    from_literal: list[str],
    from_file: list[str],
    from_env_file: str,
    disable_name_suffix_hash: bool,
    behavior: str = "",
    secret_type: str = "",
) -> None:
    """Add an entry, or add data to the entry that has this name and namespace."""
    files = list(_file_sources(from_file, file.warnings))
    if not (from_literal or files or from_env_file):
        raise InputError(
            "; ".join([*file.warnings, "give --from-literal, --from-file or --from-env-file"])
        )
    if from_env_file and (from_literal or files):
        raise InputError("--from-env-file cannot be combined with --from-file or --from-literal")
    entry = _find(file, field, name, namespace)
    if entry is None:
        entry = Fields({"name": name})
        entry.set("namespace", namespace)
        entry.set("type", secret_type or ("Opaque" if field == "secretGenerator" else ""))
        file.fields.set(field, [*file.fields.items(field), entry.tree])
    if behavior:
        entry.set("behavior", behavior)
    if from_env_file:
        # The deprecated `env` is read last, so it must join `envs` to stay before the new file.
        entry.set("envs", [*entry.items("envs"), *filter(None, [entry.get("env"), from_env_file])])
        entry.set("env", "")
    for key, added in ("literals", from_literal), ("files", files):
        if added:
            entry.set(key, entry.items(key) + added)
    if disable_name_suffix_hash:
        options = Fields(entry.get("options"))
        options.set("disableNameSuffixHash", True)
        entry.set("options", options.tree)
    _check(field, entry)


def _file_sources(arguments: list[str], warnings: list[str]) -> Iterator[str]:
    """argument = source ["," source]...;  source = [key "="] pattern"""
    for argument in arguments:
        for source in next(csv.reader(argument.splitlines()), []):
            key, pattern = source.split("=", 1) if "=" in source else ("", source)
            found = paths.expand_or_warn([pattern], warnings)
            if key and len(found) != 1:
                # What follows the `=` is not shown: it may be a secret meant for --from-literal.
                raise InputError(f'the path for "{key}" must match one file, not {len(found)}')
            yield from (f"{key}={path}" if key else path for path in found)


def set_generator(
    field: str,
    file: KustomizationFile,
    name: str,
    *,
    namespace: str,
    new_namespace: str,
    from_literal: list[str],
) -> None:
    if not (from_literal or new_namespace):
        raise InputError("give --from-literal or --new-namespace")
    entry = _find(file, field, name, namespace)
    if entry is None:
        raise InputError(_not_found(field, name, namespace))
    for literal in from_literal:
        entry.set("literals", _with_new_value(entry.items("literals"), literal))
    if new_namespace:
        entry.set("namespace", new_namespace)
    _check(field, entry)


def _with_new_value(literals: list[str], literal: str) -> list[str]:
    key, equals, _ = literal.partition("=")
    if not equals:
        raise InputError("--from-literal must have the form KEY=VALUE")
    has_key = [(old or "").startswith(f"{key}=") for old in literals]
    if not any(has_key):
        raise InputError(f'there is no literal with the key "{key}"; `edit add` adds one')
    return [literal if is_it else old for old, is_it in zip(literals, has_key, strict=True)]


def remove_generators(field: str, file: KustomizationFile, names: str, *, namespace: str) -> None:
    unwanted, listed = names.split(","), file.fields.items(field)
    absent = [name for name in unwanted if _find(file, field, name, namespace) is None]
    if absent == unwanted:
        raise InputError(_not_found(field, names, namespace))
    file.warnings += (_not_found(field, name, namespace) for name in absent)
    kept = [tree for tree in listed if not any(_is(Fields(tree), n, namespace) for n in unwanted)]
    file.fields.set(field, kept)


def _find(file: KustomizationFile, field: str, name: str, namespace: str) -> Fields | None:
    entries = map(Fields, file.fields.items(field))
    return next((entry for entry in entries if _is(entry, name, namespace)), None)


def _is(entry: Fields, name: str, namespace: str) -> bool:
    identity = entry.get("name"), entry.get("namespace") or DEFAULT_NAMESPACE
    return identity == (name, namespace or DEFAULT_NAMESPACE)


def _not_found(field: str, name: str, namespace: str) -> str:
    return f'{field} has no "{name}" in the namespace {namespace or DEFAULT_NAMESPACE}'


def _check(field: str, entry: Fields) -> None:
    """Generate the object on its own, which finds missing files and repeated keys."""
    alone = Fields(entry.tree.copy())
    alone.set("behavior", "")
    try:
        with closing(Session.start(checked_options({}))) as session:
            building.build(session, {field: [alone.tree]})
    except BuildError as error:
        if not error.line:
            error.file = None  # It names the kustomization above, which is in no file.
        raise
