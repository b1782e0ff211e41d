"""Renders a chart as one release, step by step as `helm template` does."""

from collections.abc import Callable, Sequence

from pykustomize import yaml
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import BuildError, ChartError, InputError
from pykustomize.go.template import Chance, TemplateSet
from pykustomize.helm.capabilities import Capabilities, ClusterApis, apis_of_crds
from pykustomize.helm.chart import Chart
from pykustomize.helm.coalesce import Coalescer
from pykustomize.helm.context import make_contexts
from pykustomize.helm.dependencies import resolve_dependencies, satisfies
from pykustomize.helm.manifests import InvalidOutput, Manifest, crd_files, sort_manifests
from pykustomize.helm.templates import Rendered, Trace, render_templates
from pykustomize.helm.values import Table, layer
from pykustomize.options import option_name

_LONGEST_NAME = 53


class ReleaseOptions(NamedTuple):
    """The flags of `helm template`. An empty string is a flag that was not given."""

    name: str = ""
    name_template: str = ""
    namespace: str = ""
    kube_version: str = ""
    api_versions: Sequence[str] = ()
    include_crds: bool = False
    skip_hooks: bool = False
    skip_tests: bool = False
    is_upgrade: bool = False
    skip_schema_validation: bool = False
    lacks_values: bool = False
    """No flag of Helm: some values are only in the cluster, so the output may be incomplete."""


class Rendering:
    """What Helm prints: `installed`, which is the CRD files and ordinary manifests, then `hooks`.

    `crd_files` are given whether or not they are among `installed`.
    """

    __slots__ = (
        "_compute_values",
        "crd_files",
        "hooks",
        "installed",
        "manifests",
        "notes",
        "release_name",
    )

    def __init__(
        self,
        release_name: str,
        installed: list[Manifest],
        hooks: list[Manifest],
        crd_files: list[Manifest],
        notes: str,
        compute_values: Callable[[], Table],
    ) -> None:
        self.release_name = release_name
        self.installed = installed
        self.hooks = hooks
        # Helm trims the space before the hooks, which can end a block scalar sooner.
        self.manifests = [*installed[:-1], *(last.trimmed() for last in installed[-1:]), *hooks]
        self.crd_files = crd_files
        self.notes = notes
        self._compute_values = compute_values

    @property
    def values(self) -> Table:
        """`.Values` as the templates were given it, before any of them changed it."""
        return self._compute_values()

    def repeated_key_warnings(self) -> list[str]:
        return [
            f"{manifest.template}: its output repeats the key {key!r}; the last one wins"
            for manifest in self.manifests
            for key in manifest.repeated_keys()
        ]


def render(
    chart: Chart,
    values: Sequence[Table],
    options: ReleaseOptions,
    fetch_url: Callable[[str], bytes],
    warn: Callable[[str], None],
    *,
    chance: Chance | None = None,
    trace: Trace | None = None,
    dialect: yaml.Dialect = yaml.RESOURCE,
    outputs: list[Rendered] | None = None,
) -> Rendering:
    """Render a chart with the contents of some values files. Neither is changed.

    The output is read in `dialect`: kustomize's by default, and Helm's own with `yaml.CONFIG`.
    `outputs` gains what each template printed, even if that turns out to be invalid.
    """
    capabilities = Capabilities(options.kube_version, options.api_versions)
    name = _release_name(options, chance)
    _check_installable(chart, capabilities)
    user_values = layer(values)
    coalescer = Coalescer(chart.label)
    root = resolve_dependencies(chart, user_values, coalescer, warn)
    final_values = coalescer.coalesce(root, user_values)
    has_schema = any(instance.chart.schema is not None for instance in root.walk())
    if has_schema and not options.skip_schema_validation:
        from pykustomize.helm.schema import check_values

        check_values(root, final_values, fetch_url, warn)

    crds = crd_files(root, dialect)
    if options.include_crds and isinstance(options.api_versions, ClusterApis):
        # A cluster gets the files in crds/ before the templates are rendered.
        capabilities.api_versions += apis_of_crds(d.value for each in crds for d in each.documents)

    def fresh_values() -> Table:
        return Coalescer(chart.label).coalesce(root, user_values)

    def run_templates(values: Table, chance: Chance | None, trace: Trace | None) -> list[Rendered]:
        namespace = options.namespace or "default"
        contexts = make_contexts(root, values, name, namespace, capabilities, options.is_upgrade)
        return render_templates(root, contexts, chance, trace)

    outputs = [] if outputs is None else outputs
    outputs += run_templates(final_values, chance, trace)
    try:
        ordinary, hooks = sort_manifests(outputs, dialect, warn)
    except InvalidOutput as invalid:
        # Tracing is slow, so it is done only now, to find the line of the template.
        if trace is None:
            run_templates(fresh_values(), None, trace := {})
        raise _in_template(invalid, trace) from None
    return Rendering(
        name,
        crds + ordinary if options.include_crds else ordinary,
        [h for h in hooks if not (options.skip_hooks or (options.skip_tests and h.is_test))],
        crds,
        next((o.text for o in outputs if o.name == f"{root.name}/templates/NOTES.txt"), ""),
        fresh_values,
    )


def _in_template(invalid: InvalidOutput, trace: Trace) -> BuildError:
    """Restate an error in a template's output as one in the line that printed it."""
    manifest, line, cause = invalid.manifest, invalid.line, invalid.cause
    sources = trace.get(manifest.name, [])[:line]
    file, file_line = sources[-1][:2] if sources else (manifest.template, None)
    output = "its output" if file == manifest.template else f"the output of {manifest.template}"
    message = (
        f"line {line} of {output} is invalid YAML: {cause.message.removeprefix('invalid YAML: ')}"
    )
    return (ChartError if isinstance(cause, InputError) else type(cause))(message, file, file_line)


def _release_name(options: ReleaseOptions, chance: Chance | None) -> str:
    if options.name and options.name_template:
        raise InputError("a release takes a name or a name template, not both")
    # `helm template` generates no name, even when asked to.
    name = options.name or "release-name"
    if options.name_template:
        templates = TemplateSet({}, chance)
        templates.parse("nameTemplate", options.name_template)
        name = templates.execute("nameTemplate", None)
    if len(name) > _LONGEST_NAME or not all(map(_is_dns_label, name.split("."))):
        raise InputError(
            f"the release name {name!r} must be at most {_LONGEST_NAME} lower-case letters, "
            "digits, '-' and '.', with a letter or digit at each end and beside each '.'"
        )
    return name


def _is_dns_label(text: str) -> bool:
    allowed = all("a" <= c <= "z" or "0" <= c <= "9" or c == "-" for c in text)
    return allowed and text != "" and text == text.strip("-")


def _check_installable(chart: Chart, capabilities: Capabilities) -> None:
    file = chart.display("Chart.yaml")
    if chart.metadata["APIVersion"] not in ("v1", "v2"):
        raise ChartError(f"apiVersion {chart.metadata['APIVersion']!r} is not v1 or v2", file)
    if chart.is_library:
        raise ChartError("a library chart cannot be rendered, only used by other charts", file)
    wanted, given = chart.metadata["KubeVersion"], capabilities.kube_version
    if wanted and not satisfies(given.without_suffix(), wanted):
        raise ChartError(
            f"the chart requires kubeVersion {wanted}, but is rendered for {given.version}; "
            f"give the release a kubeVersion, or pass {option_name('helm_kube_version')}",
            file,
        )
