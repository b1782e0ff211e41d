"""A Kustomization's `postBuild`: gathers its variables, and substitutes them in each object."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.errors import BuildError, InputError
from pykustomize.gitops.flux.envsubst import substitute
from pykustomize.gitops.flux.references import DataReference, place_of_key
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import MARK, data_of, placeholder
from pykustomize.kube.documents import checked_kind
from pykustomize.kube.json_patch import through_json
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.observer import Substituting
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import option_name

_OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute"


class PostBuild(Record):
    substitute: dict[str, str]
    substitute_from: list[DataReference]
    substitute_strategy: str


class Variables:
    """The variables of one Kustomization. Using one that is not known for sure gives a warning."""

    def __init__(self, spec: PostBuild, namespace: str, following: Following) -> None:
        self._warn = following.report.warn
        self._values: dict[str, str] = {}
        self._holders: dict[str, str] = {}
        self._missing: list[str] = []
        self.places: dict[str, Place] = {}
        for reference in spec.substitute_from:
            if holder := reference.find(namespace, following):
                with reference.place:
                    self._add(
                        data_of(holder), reference.label(namespace), partial(place_of_key, holder)
                    )
            elif reference.is_expected(namespace, following):
                self._missing.append(reference.label(namespace))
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
        value, missing = self._values.get(name), " and ".join(self._missing)
        advice = (
            f"give the variable with {option_name('substitute')}, "
            f"or its source with {option_name('supply')}"
        )
        if value is None and missing and not has_default:
            self._warn(f"${{{name}}} is a placeholder, for lack of {missing}; {advice}")
            return placeholder(name)
        if value and MARK in value and self._holders[name]:
            self._warn(f"${{{name}}} is a placeholder in {self._holders[name]}; {advice}")
        elif missing and self._holders.get(name, missing):
            self._warn(
                f"variables have their defaults or other values, for lack of {missing}, which may "
                f"set them; {option_name('supply')} can add that"
            )
        elif value is None and not has_default:
            self._warn(
                f"{user.place}: ${{{name}}} in {user.id} is not set, so it is empty, and an error "
                f"from Flux 2.9 on; set it, or write $${{{name}}} for the text itself"
            )
        return value or ""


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
