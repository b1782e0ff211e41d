"""The first pass: finds and checks every kustomization, file and config of a build."""

from __future__ import annotations

import os

from pykustomize import limits
from pykustomize.errors import BuildError, DownloadError, InputError, LimitError
from pykustomize.kube.documents import inline_objects, is_inline
from pykustomize.kube.origin import Origin
from pykustomize.kube.resource import Resource
from pykustomize.kustomize import kustomization
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.kustomize.layers import FileUse, Layer, ListedChart, ResourceFile
from pykustomize.kustomize.steps import own_generators
from pykustomize.kustomize.walk import Accumulation
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.loader import Loader, git_location
from pykustomize.sources.urls import display_url, is_http_url, without_secret_login


class Planner:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._kustomizations: dict[str, tuple[Kustomization, str]] = {}
        self._files: dict[str, ResourceFile] = {}
        self._open_folders: list[str] = []
        self._repeated_bases = 0
        self._repeated_bytes = 0
        self._has_releases = False

    def plan(self, root: Layer) -> Layer:
        """Find all that a root leads to, and work out its releases."""
        self._complete(root)
        self._plan_releases(root)
        return root

    def _plan_releases(self, root: Layer) -> None:
        # A build without charts does not pay for importing Helm.
        if self._has_releases:
            from pykustomize.kustomize.releases import plan_releases

            plan_releases(root, self._context)

    def _read(self, loader: Loader) -> tuple[Kustomization, str]:
        """Return the kustomization of a folder, and its file's name."""
        known = self._kustomizations.get(loader.root)
        if known is None:
            known = kustomization.load(loader, self._context.report.warn)
            self._kustomizations[loader.root] = known
            return known
        self._repeated_bases += 1
        if self._repeated_bases > limits.REPEATED_BASES:
            raise LimitError(
                f"bases are reached again more often than the limit of {limits.REPEATED_BASES:,}"
            )
        return known

    def _complete(self, layer: Layer) -> Layer:
        """Find all that a kustomization lists."""
        own, context = layer.kustomization, self._context._replace(loader=layer.loader)
        depth = len(self._open_folders)
        if layer.is_in_folder:
            self._open_folders.append(layer.loader.root)
        for field in ("resources", "bases"):
            for number, reference in enumerate(getattr(own, field)):
                with own.place.child(field, number):
                    layer.sources.append(self._source(reference, layer))
        layer.generators += own_generators(layer, context)
        for number, reference in enumerate(own.components):
            with own.place.child("components", number):
                layer.components.append(self._base(reference, layer, is_component=True))
        if own.generators or own.transformers or own.validators:
            self._add_configs(layer, context)
        if own.helm_chart_overrides or any(type(g) is ListedChart for g in layer.generators):
            self._has_releases = True
        del self._open_folders[depth:]
        return layer

    def _add_configs(self, layer: Layer, context: Context) -> None:
        from pykustomize.kustomize.configs import generator_step, transformer_step

        for config in self._configs(layer, "generators"):
            layer.generators.append(generator_step(config, context))
        for config in self._configs(layer, "transformers"):
            layer.transformers.append(transformer_step(config, context))
        for config in self._configs(layer, "validators"):
            layer.validators.append(transformer_step(config, context))

    def _configs(self, layer: Layer, field: str) -> list[Resource]:
        """Folders of configs are built now, since their own `namespace` rewrites the configs."""
        own, found = layer.kustomization, Accumulation(self._context)
        entries = [(text, own.place.child(field, n)) for n, text in enumerate(getattr(own, field))]
        for text, place in sorted(entries, key=lambda entry: not is_inline(entry[0])):
            with place:
                if is_inline(text):
                    found.add_objects(inline_objects(text, place), layer.file_origin)
                    continue
                source = self._source(text, layer)
                if isinstance(source, Layer):
                    self._plan_releases(source)
                found.add_source(source)
        return list(found.resources)

    def _source(self, reference: str, parent: Layer) -> FileUse | Layer:
        if is_http_url(reference):
            return self._remote_source(reference, parent)
        # A file comes first, even one such as app@v1/base/a.yaml that reads as a git address.
        if parent.loader.is_file(reference):
            return self._file(reference, parent)
        return self._base(reference, parent, is_component=False)

    def _remote_source(self, url: str, parent: Layer) -> FileUse | Layer:
        """A URL may be a file of resources or a git base. The likelier one is tried first."""
        loader, location = parent.loader, git_location(url)
        workspace = loader.workspace
        if location is None or workspace.stand_in_file(url):
            return self._file(url, parent)
        is_git = bool(
            _names_repository(url)
            or workspace.stand_in(location.repository)
            or workspace.downloads.has_commit(location)
        )
        errors: list[BuildError] = []
        for as_git in (is_git, not is_git):
            try:
                if as_git:
                    loader.enter(url)
                    break
                use = self._file(url, parent)
                use.file.is_shared = True
                use.file.objects(self._context.report.warn)
                return use
            except (DownloadError, InputError) as error:
                errors.append(error)
        else:
            other = "a file of resources" if is_git else "a git base"
            errors[0].message += f"; nor is it {other}: {errors[1].message}"
            raise errors[0]
        return self._base(url, parent, is_component=False)

    def _file(self, reference: str, parent: Layer) -> FileUse:
        loader = parent.loader
        key = reference if is_http_url(reference) else loader.path_of(reference)
        file = self._files.get(key)
        if file is None:
            name, text = loader.display(reference), loader.read_text(reference)
            file = self._files[key] = ResourceFile(name, text, loader.workspace.parses)
        else:
            loader.check_bounds(reference)
            file.is_shared = True
            self._repeated_bytes += len(file.text)
            if self._repeated_bytes > limits.REPEATED_BYTES:
                size = limits.REPEATED_BYTES // limits.MIB
                raise LimitError(
                    f"files that are reached again add up past the limit of {size} MiB"
                )
        return FileUse(file, _below(parent.origin, reference))

    def _base(self, reference: str, parent: Layer, is_component: bool) -> Layer:
        if not reference:
            raise InputError("the entry is empty; give it a path, or remove it")
        files = parent.loader.files
        if parent.is_in_folder and os.path.isabs(reference) and files.is_folder(reference):
            raise InputError(f"{reference} is an absolute path; a base must be a relative one")
        loader = parent.loader.enter(reference)
        name = display_url(reference)
        if any(is_within(folder, loader.root) for folder in self._open_folders):
            raise InputError(
                f"{name} makes a cycle: it is, or holds, a kustomization that leads to it"
            )
        if len(self._open_folders) >= limits.BASE_DEPTH:
            raise LimitError(f"bases are nested past the limit of {limits.BASE_DEPTH}")
        own, file_name = self._read(loader)
        if own.is_component and not is_component:
            raise InputError(f"{name} is a Component; list it under components")
        if is_component and not own.is_component:
            raise InputError(f"{name} is no Component; list it under resources")
        return self._complete(Layer(own, file_name, loader, _below(parent.origin, reference)))


def _names_repository(url: str) -> bool:
    """Say whether a URL is spelled as git bases are."""
    address = url.partition("://")[2].partition("?")[0]
    return "//" in address or address.endswith(".git") or ".git/" in address


def _below(origin: Origin | None, reference: str) -> Origin | None:
    if origin is None:
        return None
    location = git_location(reference)
    if location is None:
        return origin.below(
            without_secret_login(reference) if is_http_url(reference) else reference
        )
    return Origin(location.origin_path, without_secret_login(location.repository), location.ref)
