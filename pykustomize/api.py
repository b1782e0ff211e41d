"""The public functions. docs/library.md describes each argument."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pykustomize.engine.run import build_chart, build_target
from pykustomize.errors import InputError
from pykustomize.generators.chart_entry import HelmChart, HelmGlobals
from pykustomize.options import LOAD_RESTRICTORS, NAMESPACE_POLICIES, ORDERS, Options
from pykustomize.records import Place, plain_tree
from pykustomize.reports import Finding
from pykustomize.result import Result
from pykustomize.sources.files import absolute_path
from pykustomize.sources.urls import display_url

_Path = str | os.PathLike[str]
_Target = _Path | Mapping[str, Any]
_Files = Mapping[Any, str | bytes]
_Resources = list[dict[str, Any]]
_Transformer = Callable[[_Resources], _Resources | None]

# Where `render_chart` lays a downloaded chart over the disk. Nothing is written there.
_DOWNLOAD_HOME = "<downloaded>"


def build(
    target: _Target = ".",
    *,
    enable_helm: bool = False,
    namespace: str | None = None,
    helm_namespace_policy: str = "consistent",
    load_restrictor: str = "LoadRestrictionsRootOnly",
    helm_kube_version: str | None = None,
    helm_api_versions: Sequence[str] = (),
    helm_debug: bool = False,
    helm_command: str | None = None,
    enable_alpha_plugins: bool = False,
    enable_exec: bool = False,
    env: Sequence[str] = (),
    reorder: str | None = None,
    enable_managedby_label: bool = False,
    cache_dir: _Path | None = None,
    offline: bool = False,
    plain_http: bool = False,
    output: _Path | None = None,
    files: _Files | None = None,
    transformers: Iterable[_Transformer] = (),
    progress: Callable[[str], None] | None = None,
) -> Result:
    """Build a kustomization: a folder, a git URL, or a mapping that is the kustomization itself."""
    policy = _choice("helm_namespace_policy", helm_namespace_policy, NAMESPACE_POLICIES)
    options = Options(
        enable_helm=enable_helm or enable_alpha_plugins,
        namespace=_text("namespace", namespace or ""),
        consistent_namespaces=policy == "consistent",
        restricted=_is_restricted(load_restrictor),
        kube_version=_text("helm_kube_version", helm_kube_version or ""),
        api_versions=_texts("helm_api_versions", helm_api_versions),
        helm_debug=helm_debug,
        enable_plugins=enable_alpha_plugins,
        enable_exec=enable_exec,
        env=_texts("env", env),
        reorder=_choice("reorder", reorder, ORDERS) if reorder else "",
        managed_by_label=enable_managedby_label,
        cache_dir=_text("cache_dir", cache_dir) if cache_dir else None,
        offline=offline,
        plain_http=plain_http,
        progress=progress,
    )
    root = target if isinstance(target, Mapping) else _text("the target", target)
    built = build_target(root, options, _overlay(files), _functions(transformers))
    if helm_command is not None:
        built.notes.warn("--helm-command is not used: charts are rendered without helm")
    if output:
        from pykustomize.engine.output import write_output

        write_output(built.resources, _text("output", output))
    return Result(built)


def render_chart(
    chart: _Path,
    *,
    repo: str | None = None,
    version: str | None = None,
    devel: bool = False,
    release_name: str | None = None,
    name_template: str | None = None,
    namespace: str | None = None,
    create_namespace: bool = False,
    namespace_metadata: Mapping[str, Mapping[str, str]] | None = None,
    values: Mapping[str, Any] | None = None,
    values_file: _Path | None = None,
    additional_values_files: Sequence[_Path] = (),
    include_crds: bool = False,
    skip_hooks: bool = False,
    skip_tests: bool = False,
    kube_version: str | None = None,
    api_versions: Sequence[str] = (),
    debug: bool = False,
    load_restrictor: str = "LoadRestrictionsRootOnly",
    cache_dir: _Path | None = None,
    offline: bool = False,
    plain_http: bool = False,
    files: _Files | None = None,
    transformers: Iterable[_Transformer] = (),
) -> Result:
    """Render one chart: a folder, a .tgz file, or with `repo` the name of a chart to download."""
    from pykustomize.generators.standalone_chart import StandaloneChart

    path, place = _text("the chart", chart), Place("<render_chart>")
    home, name = (_DOWNLOAD_HOME, path) if repo else os.path.split(absolute_path(path))
    fields = {
        "name": name,
        "repo": repo,
        "version": version,
        "devel": devel,
        "releaseName": release_name,
        "nameTemplate": name_template,
        "namespace": namespace,
        "createNamespace": create_namespace,
        "namespaceMetadata": namespace_metadata,
        "valuesFile": values_file,
        "valuesInline": values,
        "additionalValuesFiles": _texts("additional_values_files", additional_values_files),
        "includeCRDs": include_crds,
        "skipHooks": skip_hooks,
        "skipTests": skip_tests,
        "kubeVersion": kube_version,
        "apiVersions": _texts("api_versions", api_versions),
        "debug": debug,
    }
    entry = HelmChart.read(plain_tree(fields, place), place)
    generator = StandaloneChart(place, entry=entry, globals=HelmGlobals(place, chart_home=home))
    options = Options(
        enable_helm=True,
        restricted=_is_restricted(load_restrictor),
        cache_dir=_text("cache_dir", cache_dir) if cache_dir else None,
        offline=offline,
        plain_http=plain_http,
    )
    return Result(build_chart(generator, options, _overlay(files), _functions(transformers)))


def check(*targets: _Target, ignore: Sequence[str] = (), **options: Any) -> list[Finding]:
    """Build each target with `build`'s keywords, and return the likely mistakes in them."""
    from pykustomize.audit.findings import RULES, find_mistakes

    ignored = [_choice("ignore", rule, RULES) for rule in _texts("ignore", ignore)]
    options["transformers"] = _functions(options.get("transformers", ()))
    builds, seen = {}, set()
    listed = [target for given in targets or ["."] for target in _items(given)]
    for number, target in enumerate(listed, 1):
        built = build(target, **options)._built
        if isinstance(target, Mapping):
            builds[f"<kustomization {number}>"] = built
        elif (folder := os.path.realpath(target)) not in seen:
            seen.add(folder)
            name = display_url(os.fspath(target))
            builds[f"{name} ({number})" if name in builds else name] = built
    return [finding for finding in find_mistakes(builds) if finding.rule not in ignored]


def _is_restricted(load_restrictor: str) -> bool:
    return _choice("load_restrictor", load_restrictor, LOAD_RESTRICTORS) == LOAD_RESTRICTORS[0]


def _choice(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be text, not {type(value).__name__}")
    text = os.fsdecode(value)
    if "\0" in text:
        raise InputError(f"{name} cannot hold a NUL character")
    return text


def _items(given: object) -> list[Any]:
    """Where a list is wanted, one item may stand for it."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
        return list(given)
    return [given]


def _texts(name: str, values: object) -> list[str]:
    return [_text(f"each of {name}", value) for value in _items(values or ())]


def _overlay(files: _Files | None) -> dict[str, bytes]:
    if not isinstance(files, Mapping | None):
        raise InputError(f"files must be a mapping, not {type(files).__name__}")
    overlay = {}
    for path, content in (files or {}).items():
        if not isinstance(content, str | bytes):
            raise InputError(f"files[{path!r}] must be text or bytes")
        data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        overlay[_text("a path in files", path)] = data
    return overlay


def _functions(transformers: Iterable[_Transformer]) -> list[_Transformer]:
    functions = _items(transformers or ())
    if not all(map(callable, functions)):
        raise InputError("each of transformers must be a function")
    return functions
