"""The options of a build, each declared once.

A field of `BuildOptions` is a keyword of the library. Its flag, help text, environment variable,
key in a settings file and checks all follow from the `Option` in its annotation.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, Literal, TypedDict, cast, get_args

from pykustomize.base.option_kinds import (
    Callback,
    Callbacks,
    Choice,
    ChoicePairs,
    FileContents,
    Option,
    Pairs,
    Switch,
    Text,
    Texts,
)
from pykustomize.base.wording import nearest

KUSTOMIZE_VERSION = "v5.8.1"
GO_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True)
GO_BOOLEANS |= dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False)

FilePath = str | os.PathLike[str]
LoadRestrictor = Literal["LoadRestrictionsRootOnly", "LoadRestrictionsNone"]
NamespacePolicy = Literal["consistent", "upstream"]
Order = Literal["legacy", "none"]
Tool = Literal["kustomize", "helm", "directory"]
TransformerFunction = Callable[[list[dict[str, Any]]], list[dict[str, Any]] | None]
_WRITES, _WEAKENS = "names a place to write", "weakens the checks of a download"


class BuildOptions(TypedDict, total=False):
    """The keywords that `build` describes, as a type for a dict that is passed on with `**`."""

    enable_helm: Annotated[bool, Switch("render Helm charts", target_only=True)]
    namespace: Annotated[
        str | None,
        Text("act as if the root kustomization said `namespace: NS`", "NS", target_only=True),
    ]
    helm_namespace_policy: Annotated[
        NamespacePolicy | None,
        Choice(
            "upstream places charts as kustomize 5.8.1 does (default: consistent)",
            get_args(NamespacePolicy),
            from_environment=True,
        ),
    ]
    load_restrictor: Annotated[
        LoadRestrictor,
        Choice(
            "None lets a kustomization read files outside its folder (default: RootOnly)",
            get_args(LoadRestrictor),
            default="LoadRestrictionsRootOnly",
            grants="lifts the load restrictor",
        ),
    ]
    kube_version: Annotated[
        str | None, Text("the cluster's Kubernetes version, for checks and for charts", "VERSION")
    ]
    helm_kube_version: Annotated[
        str | None, Text("the Kubernetes version that charts see", "VERSION")
    ]
    helm_api_versions: Annotated[Sequence[str], Texts("one more API that charts see", "API")]
    helm_dependency_build: Annotated[
        bool, Switch("fetch the dependencies that a chart's charts/ folder lacks")
    ]
    helm_debug: Annotated[bool, Switch("say how each chart is rendered")]
    helm_command: Annotated[
        str | None, Text("accepted, but not used", "PATH", grants="names a program")
    ]
    enable_alpha_plugins: Annotated[
        bool,
        Switch(
            "allow KRM functions; implies --enable-helm", target_only=True, grants="runs programs"
        ),
    ]
    enable_exec: Annotated[
        bool,
        Switch(
            "let KRM functions run programs; only for trees that you trust",
            target_only=True,
            grants="runs programs",
        ),
    ]
    env: Annotated[
        Sequence[str],
        Texts("a variable for KRM functions", "NAME=VALUE", short="e", grants="runs programs"),
    ]
    reorder: Annotated[Order | None, Choice("", get_args(Order), target_only=True)]
    enable_managedby_label: Annotated[bool, Switch("", target_only=True)]
    follow: Annotated[bool, Switch("also build what Flux and Argo CD objects would deploy")]
    supply: Annotated[
        Sequence[FilePath],
        Texts("a file or a folder of objects that exist only in the cluster", "PATH", is_path=True),
    ]
    substitute: Annotated[
        Mapping[str, str] | None, Pairs("with --follow: a variable for Flux", "NAME=VALUE")
    ]
    plugin: Annotated[
        Mapping[str, Tool] | None,
        ChoicePairs("with --follow: what an Argo CD plugin stands for", "NAME", get_args(Tool)),
    ]
    skip: Annotated[
        Sequence[str], Texts("with --follow: leave out what these objects deploy", "KIND[/NAME]")
    ]
    only: Annotated[
        Sequence[str], Texts("with --follow: leave out what other objects deploy", "KIND[/NAME]")
    ]
    keep_going: Annotated[bool, Switch("go past roots and followed objects that fail", short="k")]
    source: Annotated[
        Mapping[str, FilePath] | None,
        Pairs(
            "use a local path in place of a git repository, a chart or a file",
            "URL=PATH",
            is_path=True,
        ),
    ]
    cache_dir: Annotated[
        FilePath | None,
        Text("where downloads are kept", "DIR", from_environment=True, grants=_WRITES),
    ]
    offline: Annotated[bool, Switch("use the cache, and never the network", from_environment=True)]
    plain_http: Annotated[bool, Switch("reach OCI registries without TLS", grants=_WEAKENS)]
    ignore_index_digest: Annotated[
        bool,
        Switch(
            "take a chart whose digest in the repository's index is stale",
            from_environment=True,
            grants=_WEAKENS,
        ),
    ]
    config: Annotated[
        FilePath | None, Text("the settings file", "FILE", grants="names another settings file")
    ]
    output: Annotated[
        FilePath | None,
        Text("write to a file, or into a folder", "PATH", short="o", grants=_WRITES),
    ]
    files: Annotated[Mapping[Any, str | bytes] | None, FileContents(None)]
    transformers: Annotated[Iterable[TransformerFunction], Callbacks(None, target_only=True)]
    progress: Annotated[Callable[[str], None] | None, Callback(None)]
    on_warning: Annotated[Callable[[str], None] | None, Callback(None)]


OPTIONS: dict[str, Option] = {
    name: annotation.__metadata__[0] for name, annotation in BuildOptions.__annotations__.items()
}


def checked_options(given: Mapping[str, Any]) -> BuildOptions:
    return cast(BuildOptions, checked_keywords(given, OPTIONS))


def checked_keywords(given: Mapping[str, Any], table: Mapping[str, Option]) -> dict[str, Any]:
    """Return every option of a table: a checked copy of the given value, or else the default."""
    for name in given.keys() - table.keys():
        [meant] = nearest(name, table)
        raise TypeError(f"unexpected keyword argument {name!r}; the nearest is {meant!r}")
    return {name: option.checked(name, given.get(name)) for name, option in table.items()}


def for_followed_objects(options: BuildOptions) -> BuildOptions:
    kept = {name: value for name, value in options.items() if not OPTIONS[name].target_only}
    return checked_options(kept)


def version_for_charts(options: BuildOptions) -> str:
    return options["helm_kube_version"] or options["kube_version"] or ""


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def variable_of(name: str) -> str:
    return f"PYKUSTOMIZE_{name.upper()}"


# Whether the caller typed flags, and which options it knows by other names.
_SPELLING: ContextVar[tuple[bool, Mapping[str, str]]] = ContextVar("spelling")


def option_name(name: str, value: str | None = None) -> str:
    """Spell an option for a message as the caller would type it: `--offline` or `offline=True`."""
    as_flag, other_names = _SPELLING.get((False, {}))
    is_switch = isinstance(OPTIONS.get(name), Switch)
    name = other_names.get(name, name)
    if as_flag:
        return flag_of(name) if value is None else f"{flag_of(name)}={value}"
    if value is not None:
        return f'{name}="{value}"'
    return f"{name}=True" if is_switch else name


@contextmanager
def spelling_options(*, as_flags: bool, **other_names: str) -> Iterator[None]:
    """Within the block, messages spell options as flags or as keywords, some under other names."""
    token = _SPELLING.set((as_flags, other_names))
    try:
        yield
    finally:
        _SPELLING.reset(token)
