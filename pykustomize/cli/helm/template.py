"""`helm template`."""

from __future__ import annotations

import os
import sys
from functools import partial
from typing import get_args

from pykustomize import helm, yaml
from pykustomize.base.places import Place
from pykustomize.cli.arguments import Arguments, Command, Flag
from pykustomize.cli.helm.charts import CHART_FLAGS, load, new_workspace, reference_to
from pykustomize.cli.helm.flags import accepted
from pykustomize.cli.helm.namespace import namespace_of
from pykustomize.cli.printing import print_output, print_warnings
from pykustomize.errors import BuildError, ChartError, InputError
from pykustomize.go.template import from_bytes, to_bytes
from pykustomize.helm.dependencies import missing_dependencies
from pykustomize.helm.printout import printout, with_sources
from pykustomize.helm.spec import SetFlag, user_values
from pykustomize.helm.templates import Rendered
from pykustomize.options import GO_BOOLEANS
from pykustomize.sources.charts.helm_config import read_if_present
from pykustomize.sources.files.output import writable_path, write_below
from pykustomize.sources.urls import display_url, is_http_url
from pykustomize.sources.workspace import Workspace

_COMMAND_LINE = Place("<command line>")


def _run(given: Arguments) -> None:
    options = _release_options(given)
    with new_workspace() as workspace:
        rendering = _render(_chart(given, workspace), options, given, workspace)
    if not given.text("output-dir"):
        print_output(printout(rendering, given.texts("show-only")).text)
        return
    _write_files(rendering, given)
    # Helm looks for these only in what it prints.
    if show_only := given.texts("show-only"):
        raise InputError(
            f"could not find template {show_only[0]} in chart; "
            "--show-only does not work with --output-dir"
        )
    print_output("\n")


def _release_options(given: Arguments) -> helm.ReleaseOptions:
    dry_run = given.text("dry-run", "client")
    if dry_run != "client" and not GO_BOOLEANS.get(dry_run):
        raise InputError("pykustomize uses no cluster, so --dry-run can only be client")
    name = given.operands[0] if len(given.operands) > 1 else None
    if name is not None and given.is_on("generate-name"):
        raise InputError("cannot set --generate-name and also specify a name")
    if name == "":
        raise InputError("the release name is empty")
    return helm.ReleaseOptions(
        name=name or "",
        name_template=given.text("name-template"),
        namespace=namespace_of(given),
        kube_version=given.text("kube-version"),
        api_versions=given.items("api-versions"),
        include_crds=given.is_on("include-crds"),
        skip_hooks=given.is_on("no-hooks"),
        skip_tests=given.is_on("skip-tests"),
        is_upgrade=given.is_on("is-upgrade"),
        skip_schema_validation=given.is_on("skip-schema-validation"),
    )


def _chart(given: Arguments, workspace: Workspace) -> helm.Chart:
    name = given.operands[-1]
    chart = load(name, given, workspace)
    if chart.metadata["Deprecated"]:
        _warn("this chart is deprecated")
    if not (given.is_on("dependency-update") and missing_dependencies(chart)):
        return chart
    from pykustomize.cli.helm.vendoring import Vendoring

    folder = reference_to(name, given).local_path(workspace)
    if folder is None:
        raise ChartError("a downloaded chart's dependencies cannot be updated", chart.label)
    Vendoring(folder, given, workspace).update()
    return load(name, given, workspace)


def _render(
    chart: helm.Chart, options: helm.ReleaseOptions, given: Arguments, workspace: Workspace
) -> helm.Rendering:
    values = user_values(_layers(given, workspace), chart, _warn)
    outputs: list[Rendered] = []
    try:
        return helm.render(
            chart, [values], options, workspace.fetch, _warn, dialect=yaml.CONFIG, outputs=outputs
        )
    except BuildError as error:
        if outputs and _is_debugging(given):
            shown = (each for each in outputs if each.text.strip() and not each.is_notes)
            text = "".join(f"---\n# Source: {each.name}\n{each.text}\n" for each in shown)
            print_output(text.strip() + "\n")
        elif outputs:
            error.add_note("\nUse --debug flag to render out invalid YAML")
        raise


def _is_debugging(given: Arguments) -> bool:
    return GO_BOOLEANS.get(given.text("debug", os.environ.get("HELM_DEBUG", "")), False)


def _warn(warning: str) -> None:
    print_warnings([warning])


def _layers(given: Arguments, workspace: Workspace) -> list[helm.ValueLayer]:
    read = partial(_read, workspace)
    layers: list[helm.ValueLayer] = []
    for name in given.items("values"):
        file = display_url(name) if is_http_url(name) else name
        layers.append(helm.InlineValues(helm.read_values(read(name), file), Place(file)))
    flags = (
        helm.SetValues(flag, text, _COMMAND_LINE, lambda name: from_bytes(read(name)))
        for flag in get_args(SetFlag)
        for text in given.texts(flag)
    )
    return [*layers, *flags]


def _read(workspace: Workspace, name: str) -> bytes:
    """Read a file, a pipe such as the shell's `<(...)`, a URL, or `-` for standard input."""
    if name.strip() == "-":
        return sys.stdin.buffer.read()
    if is_http_url(name):
        return workspace.fetch(name)
    with open(name, "rb") as file:
        return file.read()


def _write_files(rendering: helm.Rendering, given: Arguments) -> None:
    top = given.text("output-dir")
    own = rendering.release_name if given.is_on("release-name") else ""
    contents: dict[str, bytes] = {}
    for manifest in rendering.installed + rendering.hooks:
        subfolder = "" if manifest.is_crd_file else own
        name = os.path.join(subfolder, manifest.name)
        path = writable_path(top, name)
        if name not in contents and manifest.hook_events and not os.path.islink(path):
            # Helm adds a hook to the end of its file, even if an earlier run left that.
            contents[name] = read_if_present(path)
        contents[name] = contents.get(name, b"") + to_bytes(with_sources([manifest]))
        write_below(top, name, contents[name])
        folder = os.path.normpath(os.path.join(top, subfolder)) if subfolder else top
        print_output(f"wrote {folder}{os.sep}{manifest.name}\n")


_FLAGS = (
    Flag("values", "FILE", "a values file or its URL, or - for standard input", "f"),
    Flag("set", "KEY=VALUE", "set values: a.b=1,c[0]=x,d={y,z}"),
    Flag("set-string", "KEY=VALUE", "the same, but every value is text"),
    Flag("set-file", "KEY=PATH", "set a value to the text of a file"),
    Flag("set-json", "KEY=JSON", "set values as JSON, or give one JSON object"),
    Flag("set-literal", "KEY=TEXT", "set one value to text, commas and all"),
    Flag("show-only", "PATH", "print only these templates, such as templates/*.yaml", "s"),
    Flag("output-dir", "DIR", "write a file for each template"),
    Flag("release-name", help="put the release's name into those paths"),
    Flag("generate-name", help="leave out NAME, which is then release-name", short="g"),
    Flag("name-template", "TEXT", "a template that gives the release's name"),
    Flag("include-crds", help="add the files in crds/"),
    Flag("skip-tests", help="leave out test hooks"),
    Flag("no-hooks", help="leave out every hook"),
    Flag("is-upgrade", help="set .Release.IsUpgrade in place of .Release.IsInstall"),
    Flag("kube-version", "VERSION", "the Kubernetes version that the chart sees"),
    Flag("api-versions", "API", "more APIs that the chart sees", "a"),
    Flag("skip-schema-validation", help="do not hold the values to values.schema.json"),
    Flag("dependency-update", help="first run `dependency update`, if a dependency is missing"),
    *CHART_FLAGS,
    Flag("dry-run", "client", bare_value="client"),
    Flag("wait", "STRATEGY", bare_value="watcher"),
    Flag("labels", "KEY=VALUE", short="l"),
    *accepted(
        "atomic create-namespace disable-openapi-validation force force-conflicts force-replace "
        "hide-notes render-subchart-notes replace rollback-on-failure server-side skip-crds "
        "take-ownership wait-for-jobs",
        "description post-renderer-args timeout",
    ),
    Flag("validate", needs="a cluster"),
    Flag("enable-dns", needs="name lookups in templates"),
    Flag("post-renderer", "NAME", needs="a plugin"),
)

COMMAND = Command(
    "Print the manifests of a chart.\n"
    "CHART is a folder, an archive, a URL, oci://..., REPO/NAME, or a name with --repo.",
    _run,
    _FLAGS,
    "[NAME] CHART",
    range(1, 3),
    "web ./shop -n prod -f prod.yaml --set replicas=3",
)
