"""A Helm source, rendered as Argo CD's call of `helm template` renders it."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from pykustomize import helm, yaml
from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake
from pykustomize.errors import InputError
from pykustomize.gitops.argo.sources import Application, OpenSource, open_repository
from pykustomize.gitops.argo.specs import HelmOptions
from pykustomize.gitops.files import WILDCARD, files_below, fixed_folder, values_pattern
from pykustomize.helm.spec import SetFlag
from pykustomize.helm.values import Table
from pykustomize.kube.documents import read_inline
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.generators.chart_entry import PlannedRelease
from pykustomize.kustomize.rules import UNUSED_VALUE
from pykustomize.sources.loader import Loader
from pykustomize.sources.urls import is_http_url


def render_helm(source: OpenSource, application: Application) -> list[Resource]:
    options, following, loader = source.tools.helm, application.following, source.loader
    destination = application.spec.destination
    namespace_from = options if options.namespace else destination
    capabilities = options.capabilities(following, application.cluster)
    release = helm.ReleaseOptions(
        name=options.release_name or application.owner.id.name,
        namespace=namespace_from.namespace or application.settings.namespace,
        kube_version=capabilities["helm_kube_version"] or "",
        api_versions=capabilities["helm_api_versions"],
        include_crds=not options.skip_crds,
        skip_tests=options.skip_tests,
        skip_schema_validation=options.skip_schema_validation,
    )
    path = "" if source.download else loader.root
    chart = helm.ChartSource(path, source.download, loader.checkout, build_dependencies=True)
    layers: tuple[helm.ValueLayer, ...] = (
        *_values_files(source, application),
        *_inline_values(options, application),
        *helm.in_helms_order(_parameters(source, application)),
    )
    planned = PlannedRelease(
        helm.ReleaseSpec(chart, release, layers, source.spec.place),
        namespace_place=namespace_from.place.child("namespace"),
        skips_kustomize=True,
    )
    return following.render(planned, loader)


class _File(NamedTuple):
    """A URL, or a path from the folder of `loader`."""

    reference: str
    loader: Loader

    @property
    def identity(self) -> str:
        return self.loader.path_of(self.reference)

    @property
    def is_pattern(self) -> bool:
        return not is_http_url(self.reference) and bool(WILDCARD.search(self.reference))


def _locate(reference: str, source: OpenSource, application: Application) -> _File:
    """`$name/` starts at the top of the source with `ref: name`, and `/` at this source's top."""
    first, _, rest = reference.partition("/")
    for other in application.spec.sources:
        if other.ref and first == f"${other.ref}":
            if other.chart:
                raise other.place.child("ref").error("a source with a chart cannot have a ref")
            with other.place.child("repoURL"):
                top = open_repository(other.repo_url, other.target_revision, application.following)
            return _File(source.variables.expand(rest).lstrip("/"), top)
    path, loader = source.variables.expand(reference), source.loader
    if path.startswith("/"):
        return _File(path.lstrip("/"), loader.at(loader.checkout or loader.root))
    return _File(path, loader)


def _values_files(source: OpenSource, application: Application) -> list[helm.ValuesFile]:
    """Each file counts once. One that is named keeps its own turn, though a pattern matches it."""
    options = source.tools.helm
    listed = [_locate(reference, source, application) for reference in options.value_files]
    named = {file.identity for file in listed}
    layers: dict[str, helm.ValuesFile] = {}
    for number, entry in enumerate(listed):
        place = options.place.child("valueFiles", number)
        with place:
            found = _files_at(entry)
            if not (found or options.ignore_missing_value_files):
                raise _missing(entry, options.value_files[number], application)
        for file in found:
            if not (entry.is_pattern and file.identity in named):
                layer = helm.ValuesFile(file.reference, file.loader, place)
                layers.setdefault(file.identity, layer)
    return list(layers.values())


def _files_at(entry: _File) -> list[_File]:
    """Of a pattern's matches, a folder's own files come before those of its subfolders."""
    reference, loader = entry
    scheme, is_url, _ = reference.partition("://")
    if is_url and not is_http_url(reference):
        raise InputError(f"{scheme}:// needs a Helm plugin, and plugins are not supported")
    if not entry.is_pattern:
        loader.check_bounds(reference)
        return [entry] if is_http_url(reference) or loader.is_file(reference) else []
    pattern = posixpath.normpath(reference)
    paths = filter(values_pattern(pattern), files_below(loader, fixed_folder(pattern)))
    return [_File(path, loader) for path in sorted(paths, key=lambda path: path.split("/")[:-1])]


def _missing(entry: _File, written: str, application: Application) -> InputError:
    problem = "matches no file" if entry.is_pattern else "does not exist"
    if ref := re.match(r"\$(?!ARGOCD_)([\w-]+)/", written):
        if any(source.ref == ref[1] for source in application.spec.sources):
            problem += f"; {ref[0]} starts at the top of its repository, whatever `path` says"
        else:
            problem += f"; for it to be in another repository, a source needs `ref: {ref[1]}`"
    return InputError(f"{entry.loader.display(entry.reference)} {problem}")


def _inline_values(options: HelmOptions, application: Application) -> Iterator[helm.InlineValues]:
    if options.has("values_object"):
        if re.search(r"(?m)^[ \t]*[^#\s]", options.values):  # more than comments
            message = "Argo CD ignores all of `values`, since there is a `valuesObject`"
            subject, place = str(application.owner.id), options.place.child("values")
            advice = "move them into `valuesObject`"
            application.following.report.add(Mistake(UNUSED_VALUE, subject, place, message, advice))
        place = options.place.child("valuesObject")
        yield helm.InlineValues(_read_values(yaml.write(options.values_object), place), place)
    elif text := options.values:
        place = options.place.child("values")
        yield helm.InlineValues(_read_values(text, place), Place(place.file, text).within(place))


def _read_values(text: str, place: Place) -> Table:
    return read_inline(lambda text, file: helm.read_values(text.encode(), file), text, place)


def _parameters(source: OpenSource, application: Application) -> Iterator[helm.SetValues]:
    """Of the parameters with one name and one flag, the last counts."""
    options = source.tools.helm
    for each in {(each.name, each.force_string): each for each in options.parameters}.values():
        flag: SetFlag = "set-string" if each.force_string else "set"
        value = _with_escaped_commas(source.variables.expand(each.value))
        yield helm.SetValues(flag, f"{each.name}={value}", each.place)
    for parameter in {each.name: each for each in options.file_parameters}.values():
        path, loader = file = _locate(parameter.path, source, application)
        if not (is_http_url(path) or loader.is_file(path)):
            with parameter.place:
                loader.check_bounds(path)
                raise _missing(file, parameter.path, application)
        text = f"{parameter.name}={_with_escaped_commas(path)}"
        yield helm.SetValues("set-file", text, parameter.place, loader.read_text)


def _with_escaped_commas(value: str) -> str:
    is_list = value.startswith("{") and value.endswith("}")
    return value if is_list else re.sub(r"(?<!\\),", r"\\,", value)
