"""The inputs of a ResourceSet: its own, and those of its ResourceSetInputProviders."""

import math
import re
import zlib
from itertools import product
from typing import Any, NamedTuple

from pykustomize import limits, yaml
from pykustomize.base.records import Record
from pykustomize.base.trees import items_at
from pykustomize.errors import LimitError, ResourceError
from pykustomize.gitops.flux.resource_templates import Inputs
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import placeholder
from pykustomize.gitops.specs import SelectorSpec, namespace_of, read_spec
from pykustomize.kube.resource import Resource
from pykustomize.options import option_name

OPERATOR_GROUP = "fluxcd.controlplane.io"
UNKNOWN_ID = placeholder("id_")
"""A Static provider's `id` is a hash of its UID, so only the cluster knows it."""
_PROVIDER = "ResourceSetInputProvider"


class _ProviderReference(Record):
    name: str
    selector: SelectorSpec | None


class _Strategy(Record):
    name: str
    include_empty_providers: bool


class InputFields(Record):
    inputs: list[dict[str, Any]]
    inputs_from: list[_ProviderReference]
    input_strategy: _Strategy


class ProviderSpec(Record):
    type: str
    default_values: dict[str, Any]


class _Provided(NamedTuple):
    name: str
    all_inputs: list[Inputs]


def combined_inputs(spec: InputFields, owner: Resource, following: Following) -> list[Inputs]:
    """Return the inputs for each run of the templates."""
    providers = {
        provider.id.name: provider
        for reference in spec.inputs_from
        for provider in _providers(reference, namespace_of(owner), following)
    }
    provided = [_provided(owner, spec.inputs)]
    provided += (_provided(each, _exported(each)) for _, each in sorted(providers.items()))
    strategy = spec.input_strategy
    if strategy.name in ("", "Flatten"):
        return [inputs for each in provided for inputs in each.all_inputs]
    if strategy.name != "Permute":
        raise strategy.place.child("name").error("the strategy must be Flatten or Permute")
    provided = [each for each in provided if each.all_inputs or strategy.include_empty_providers]
    if math.prod(len(each.all_inputs) for each in provided) > limits.INPUT_PERMUTATIONS:
        message = f"it has more permutations than the limit of {limits.INPUT_PERMUTATIONS:,}"
        raise strategy.place.error(message, LimitError)
    return _permutations(provided) if provided else []


def _providers(
    reference: _ProviderReference, namespace: str, following: Following
) -> list[Resource]:
    if reference.name:
        if provider := following.lookups.find(OPERATOR_GROUP, _PROVIDER, namespace, reference.name):
            return [provider]
        raise reference.place.error(
            f"the {_PROVIDER} {namespace}/{reference.name} is nowhere in the followed tree; "
            f"{option_name('supply')} can add it",
            ResourceError,
        )
    if reference.selector is None:
        raise reference.place.error("it needs a name or a selector")
    return [
        each
        for each in following.lookups.find_all(OPERATOR_GROUP, _PROVIDER)
        if each.id.namespace in ("", namespace) and reference.selector.selects(each.labels)
    ]


def _exported(provider: Resource) -> list[Inputs]:
    """A provider as `kubectl get` prints it has its inputs in its status."""
    if provider.body.get("status"):
        status = yaml.to_plain(provider.body["status"])
        return [inputs for _, inputs in items_at(status, "exportedInputs")]
    spec = read_spec(ProviderSpec, provider)
    if spec.type != "Static":
        raise spec.place.child("type").error(
            f"only the cluster has the inputs of {provider.id}, whose type is {spec.type}; "
            f"{option_name('supply')} can give it with its status.exportedInputs",
            ResourceError,
        )
    return [spec.default_values | {"id": UNKNOWN_ID + _as_key(provider.id.name)}]


def _provided(provider: Resource, all_inputs: list[Inputs]) -> _Provided:
    id_, namespace = provider.id, namespace_of(provider)
    own = {
        "apiVersion": id_.api_version,
        "kind": id_.kind,
        "name": id_.name,
        "namespace": namespace,
    }
    as_json = yaml.write_json([inputs | {"provider": own} for inputs in all_inputs])
    return _Provided(id_.name, yaml.read_json(as_json))


def _permutations(provided: list[_Provided]) -> list[Inputs]:
    """Each provider's inputs are under its name, beside an `id` for the whole choice."""
    keys = [_as_key(each.name) for each in provided]
    permutations = []
    for choice in product(*(enumerate(each.all_inputs) for each in provided)):
        chosen = list(zip(keys, choice, strict=True))
        spelled = "/".join(f"{key}={number}" for key, (number, _) in chosen)
        by_key: Inputs = {key: inputs for key, (_, inputs) in chosen}
        permutations.append(by_key | {"id": str(zlib.adler32(spelled.encode()))})
    return permutations


def _as_key(name: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", name.lower()))
