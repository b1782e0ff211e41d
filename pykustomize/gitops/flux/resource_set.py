"""A ResourceSet of Flux Operator. Its objects are its templates, run with each of its inputs."""

from typing import Any

from pykustomize.base.records import Record
from pykustomize.errors import ResourceError
from pykustomize.gitops.flux.borrowed_data import borrow_data
from pykustomize.gitops.flux.edits import CommonMetadata, owner_labels
from pykustomize.gitops.flux.inputs import OPERATOR_GROUP, UNKNOWN_ID, InputFields, combined_inputs
from pykustomize.gitops.flux.resource_templates import Inputs, Templates
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.specs import read_spec
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.options import option_name


class _Step(Record):
    resources: list[dict[str, Any]]
    resources_template: str


class _Spec(InputFields):
    resources: list[dict[str, Any]]
    resources_template: str
    steps: list[_Step]
    common_metadata: CommonMetadata


def follow_resource_set(owner: Resource, following: Following) -> Deployment:
    spec = read_spec(_Spec, owner)
    if spec.steps and (spec.resources or spec.resources_template):
        raise spec.place.child("steps").error("it takes either steps or resources, not both")
    all_inputs = combined_inputs(spec, owner, following)
    if spec.inputs_from and not all_inputs:
        return Deployment([])
    templates = Templates(following.budget)
    made: dict[ResourceId, Resource] = {}
    stages: list[_Step | _Spec] = [*spec.steps] or [spec]
    for step in stages:
        of_step = _objects_of(step, templates, all_inputs or [{}])
        for id_, resource in of_step.items():
            if id_ in made:
                raise resource.place.error(f"an earlier step makes {id_} too", ResourceError)
        made |= of_step
    resources = list(made.values())
    borrow_data(resources, following)
    if any(UNKNOWN_ID in str(each.body) for each in resources):
        following.report.warn(
            f"{owner.place}: in {owner.id}, the id of a Static provider is a placeholder; "
            f"{option_name('supply')} can give the provider with its status"
        )
    steps = owner_labels(owner, f"resourceset.{OPERATOR_GROUP}"), *spec.common_metadata.steps()
    return Deployment(following.transform(resources, steps))


def _objects_of(
    step: _Step | _Spec, templates: Templates, all_inputs: list[Inputs]
) -> dict[ResourceId, Resource]:
    """Of objects with one name the first counts, in whichever version."""
    located = []
    for number, tree in enumerate(step.resources):
        located += templates.objects_of_tree(
            tree, step.place.child("resources", number), all_inputs
        )
    place = step.place.child("resourcesTemplate")
    located += templates.objects_of_text(step.resources_template, place, all_inputs)
    objects: dict[ResourceId, Resource] = {}
    for resource in (Resource(body, place) for body, place in located):
        if resource.annotations.get(f"{OPERATOR_GROUP}/reconcile") != "disabled":
            objects.setdefault(resource.id._replace(version=""), resource)
    return objects
