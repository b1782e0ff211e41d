"""An Application: each of its sources, rendered by the tool that Argo CD would choose."""

from pykustomize.base.wording import few_of
from pykustomize.errors import InputError
from pykustomize.gitops.argo.applying import as_applied
from pykustomize.gitops.argo.directory_source import read_directory
from pykustomize.gitops.argo.helm_source import render_helm
from pykustomize.gitops.argo.kustomize_source import build_kustomize
from pykustomize.gitops.argo.settings import settings_for
from pykustomize.gitops.argo.sources import Application, OpenSource, open_source
from pykustomize.gitops.argo.specs import ApplicationSource, ApplicationSpec, PluginOptions
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.kustomizations import has_kustomization
from pykustomize.gitops.specs import read_spec
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name

_TOOLS = {"helm": render_helm, "kustomize": build_kustomize, "directory": read_directory}


def follow_application(owner: Resource, following: Following) -> Deployment:
    spec = read_spec(ApplicationSpec, owner)
    application = Application(owner, spec, settings_for(owner, following), following)
    # Opening a source may end this attempt, so all are opened before any is rendered.
    sources = [open_source(each, application) for each in _sources_to_render(spec)]
    rendered: list[Resource] = []
    for source in sources:
        with source.spec.place:
            rendered += _TOOLS[_tool_for(source, following)](source, application)
    return Deployment(as_applied(rendered, application), application.cluster)


def _sources_to_render(spec: ApplicationSpec) -> list[ApplicationSource]:
    """Among several sources, one with no path and no chart is there only for its `ref`."""
    if spec.has("source_hydrator"):
        raise spec.place.child("sourceHydrator").error("sourceHydrator is not supported")
    if not (spec.sources or spec.has("source")):
        raise spec.place.error("it needs a source, or sources")
    sources = spec.sources or [spec.source]
    for source in sources:
        if not (source.repo_url and (source.path or source.chart or (source.ref and spec.sources))):
            raise source.place.error("a source needs a repoURL, and a path or a chart")
        if source.path.startswith("/"):
            raise source.place.child("path").error("the path must not start with a slash")
    return [source for source in sources if source.path or source.chart]


def _tool_for(source: OpenSource, following: Following) -> str:
    declared = sorted(source.tools.given())
    if len(declared) > 1:
        raise InputError(f"a source takes one tool, but this one has {' and '.join(declared)}")
    if declared == ["plugin"]:
        return _tool_behind(source.tools.plugin, following)
    if declared:
        return declared[0]
    if has_kustomization(source.loader):
        return "kustomize"
    return "helm" if source.loader.is_file("Chart.yaml") else "directory"


def _tool_behind(plugin: PluginOptions, following: Following) -> str:
    """Return the tool that the caller says a plugin stands for. `*` is any plugin, named or not."""
    tools = following.options["plugin"] or {}
    tool = tools.get(plugin.name) or tools.get("*")
    if not tool:
        raise plugin.place.error(
            f"it needs the plugin {plugin.name or 'with no name'}, and plugins are not supported; "
            f"{option_name('plugin')} can name the tool that it stands for, as in "
            f"{plugin.name or '*'}=kustomize"
        )
    if inputs := [each.name for each in (*plugin.env, *plugin.parameters)]:
        following.report.warn(
            f"{plugin.place}: {tool} stands for the plugin, without what the plugin would make "
            f"of {few_of(inputs)}"
        )
    return tool
