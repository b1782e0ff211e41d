"""A Kustomization's `postBuild`: gathers its variables, and substitutes them in each object."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.base.reports import Mistake, is_ignored
from pykustomize.base.trees import KeyPath, walk
from pykustomize.errors import BuildError, InputError
from pykustomize.gitops.flux.envsubst import substitute
from pykustomize.gitops.flux.references import DataReference, place_of_key
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import MARK, placeholder
from pykustomize.gitops.rules import UNSET_VARIABLE
from pykustomize.kube.documents import checked_kind
from pykustomize.kube.json_patch import through_json
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.observer import FieldPlace, Substituting
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import option_name

_OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute"


class PostBuild(Record):
    substitute: dict[str, str]
    substitute_from: list[DataReference]
    substitute_strategy: str


class PostBuildVariables:
    """The variables of one Kustomization. Using one that is not known for sure gives a warning."""

    def __init__(self, spec: PostBuild, namespace: str, following: Following) -> None:
        self._report = following.report
        self._values: dict[str, str] = {}
        self._holders: dict[str, str] = {}
        self._missing: list[str] = []
        self._absent: list[str] = []
        """The optional sources that are not at hand. The cluster may have them all the same."""
        self._reported: set[tuple[Resource, str]] = set()
        self.places: dict[str, Place] = {}
        for reference in spec.substitute_from:
            if holder := reference.find(namespace, following):
                with reference.place:
                    data = following.data_from(holder)
                    self._add(data, reference.label(namespace), partial(place_of_key, holder))
            elif reference.is_expected(namespace, following):
                self._missing.append(reference.label(namespace))
            else:
                self._absent.append(reference.label(namespace))
        with spec.place.child("substitute"):
            self._add(spec.substitute, "", spec.place.child("substitute").child)
        option = Place(option_name("substitute"))
        self._add(dict(following.options["substitute"] or {}), "", option.child)
        self.are_used = bool(self._values or self._missing) or spec.substitute_strategy == "Always"
        """With no variables at all, Flux leaves even `${name:=default}` alone."""

    def _add(self, values: dict[str, str], holder: str, place_of: Callable[[str], Place]) -> None:
        for name, value in values.items():
            if not re.fullmatch(r"[_A-Za-z][_A-Za-z0-9]*", name):
                raise InputError(
                    f"{yaml.shown_key(name)} is no name for a variable: "
                    "use letters, digits and _, and no digit first"
                )
            self._values[name], self._holders[name] = value.replace("\n", ""), holder
            self.places[name] = place_of(name)

    def look_up(self, user: Resource, name: str, has_default: bool) -> str:
        value, holder = self._values.get(name), self._holders.get(name)
        missing = " and ".join(self._missing)
        if value is None and missing and not has_default:
            self._warn_of_placeholder(name, f"for lack of {missing}")
            return placeholder(name)
        if value and MARK in value and holder:
            self._warn_of_placeholder(name, f"as in {holder}")
        elif missing and holder != "":
            effect = "variables have their defaults or other values"
            advice = f"{option_name('supply')} can add what is missing"
            self._report.warn_alike(
                f"{effect}, for lack of {missing}, which may set them; {advice}",
                missing,
                f"are not at hand, so {effect}; {advice}",
            )
        elif value is None and not has_default and (user, name) not in self._reported:
            self._reported.add((user, name))
            self._report_unset(user, name)
        return value or ""

    def _warn_of_placeholder(self, name: str, cause: str) -> None:
        by_name, by_source = option_name("substitute"), option_name("supply")
        advice = f"{by_name} can give a variable, and {by_source} its source"
        self._report.warn_alike(
            f"${{{name}}} is a placeholder, {cause}; {advice}",
            f"${{{name}}}",
            f"are placeholders, {cause}; {advice}",
        )

    def _report_unset(self, user: Resource, name: str) -> None:
        variable, path = f"${{{name}}}", _first_use(name, user)
        # A plain FieldPlace would lead to whatever changed the field last, which is this step.
        place = Place("").within(FieldPlace(user, *path))
        effect = "empty, and an error from Flux 2.9 on"
        if self._absent:
            cause = f"unless the cluster has {' or '.join(self._absent)}"
            message = f"{place}: {variable} in {user.id} is not set {cause}, so it is {effect}"
            self._report.warn_alike(message, variable, f"are not set {cause}, so they are {effect}")
            return
        mistake = Mistake(
            UNSET_VARIABLE,
            str(user.id),
            place,
            f"{variable} is not set, so it is {effect}",
            f"set it, or write ${variable} for the text itself",
            path,
            # The upgrade to Flux 2.9 replaces its own CRD with one that opts out.
            is_hint=user.id.name == "kustomizations.kustomize.toolkit.fluxcd.io",
        )
        self._report.add(mistake)
        if not is_ignored(UNSET_VARIABLE, place):
            of_many = f"are not set, so they are {effect} [{UNSET_VARIABLE.name}]"
            self._report.warn_alike(mistake.as_warning(), f"{variable} at {place}", of_many)


def _first_use(name: str, user: Resource) -> KeyPath:
    """Return the path of the first field that has a variable in its key or its text."""
    uses = re.compile(rf"(?<!\$)\$\{{#?{name}\b(?!:?[-=+?])").search
    for path, node in walk(user.body):
        if any(isinstance(text, str) and uses(text) for text in (*path[-1:], node)):
            return path
    return ()


class Substitution(Transformer):
    """Flux works on an object's text. So `"${n}"` loses its quotes, and may become a number."""

    variables: Any

    def apply(self, resources: ResourceSet, context: Context) -> None:
        context.observer.step(Substituting(self.place, self.variables.places))
        for resource in resources:
            is_left_alone = "disabled" in (
                resource.labels.get(_OPT_OUT),
                resource.annotations.get(_OPT_OUT),
            )
            # Writing YAML is slow, and most objects have nothing to substitute.
            if not is_left_alone and re.search(r"\$[{$]", str(resource.body)):
                resource.body = self._substituted(resource, context)
                resources.refresh(resource)

    def _substituted(self, resource: Resource, context: Context) -> Any:
        look_up = partial(self.variables.look_up, resource)
        try:
            text = substitute(yaml.write(resource.body), look_up, context.growth.spend)
            body = through_json(yaml.read(text, yaml.CONFIG, None, yaml.last_wins))
            checked_kind(body, resource.place)
        except BuildError as error:
            message = f"postBuild fails on {resource.id}: {error.message}"
            raise resource.place.error(message, type(error)) from None
        return body
