"""Renders a chart as one release, step by step as `helm template` does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pykustomize.errors import ChartError, InputError
from pykustomize.helm.capabilities import Capabilities
from pykustomize.helm.chart import Chart
from pykustomize.helm.coalesce import Coalescer
from pykustomize.helm.context import make_contexts
from pykustomize.helm.dependencies import resolve_dependencies, satisfies
from pykustomize.helm.manifests import Manifest, crd_files, sort_manifests
from pykustomize.helm.templates import Trace, render_templates
from pykustomize.helm.values import Table, layer
from pykustomize.options import option_name
from pykustomize.template import Chance, TemplateSet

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


class Rendering:
    """`manifests` are in Helm's order. `crd_files` are given whether or not they are among them."""

    __slots__ = ("_compute_values", "crd_files", "manifests", "release_name")

    def __init__(
        self,
        release_name: str,
        manifests: list[Manifest],
        crd_files: list[Manifest],
        compute_values: Callable[[], Table],
    ) -> None:
        self.release_name = release_name
        self.manifests = manifests
        self.crd_files = crd_files
        self._compute_values = compute_values

    @property
    def values(self) -> Table:
        """`.Values` as the templates were given it, before any of them changed it."""
        return self._compute_values()


def render(
    chart: Chart,
    values: Sequence[Table],
    options: ReleaseOptions,
    fetch_url: Callable[[str], bytes],
    warn: Callable[[str], None],
    *,
    chance: Chance | None = None,
    trace: Trace | None = None,
) -> Rendering:
    """Render a chart with the contents of some values files. Neither is changed."""
    capabilities = Capabilities(options.kube_version, options.api_versions)
    name = _release_name(options)
    _check_installable(chart, capabilities)
    user_values = layer(values)
    coalescer = Coalescer(chart.label)
    root = resolve_dependencies(chart, user_values, coalescer, warn)
    final_values = coalescer.coalesce(root, user_values)
    if any(instance.chart.schema is not None for instance in root.walk()):
        from pykustomize.helm.schema import check_values

        check_values(root, final_values, fetch_url, warn)

    contexts = make_contexts(root, final_values, name, options.namespace or "default", capabilities)
    outputs = render_templates(root, contexts, chance, trace)
    manifests, hooks = sort_manifests(outputs, options.skip_tests, warn)
    crds = crd_files(root)
    if options.include_crds:
        manifests = crds + manifests
    # Helm trims the space after the last manifest, which can end a block scalar sooner.
    if manifests:
        manifests[-1] = manifests[-1].trimmed()
    if not options.skip_hooks:
        manifests += hooks
    for manifest in manifests:
        for key in manifest.repeated_keys():
            warn(f"{manifest.template}: its output repeats the key {key!r}; the last one wins")
    return Rendering(
        name, manifests, crds, lambda: Coalescer(chart.label).coalesce(root, user_values)
    )


def _release_name(options: ReleaseOptions) -> str:
    if options.name and options.name_template:
        raise InputError("a release takes a name or a name template, not both")
    # `helm template` generates no name, even when asked to.
    name = options.name or "release-name"
    if options.name_template:
        templates = TemplateSet({})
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
