"""A KRM exec function that is listed under `generators`."""

from pykustomize.kube.fields import set_strings
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators.base import Generator
from pykustomize.kustomize.transformers.exec_function import ExecFunction
from pykustomize.options import GO_BOOLEANS

_NEEDS_HASH = "kustomize.config.k8s.io/needs-hash"
_BEHAVIOR = "kustomize.config.k8s.io/behavior"


class ExecGenerator(Generator):
    function: ExecFunction

    def generate(self, context: Context) -> list[Resource]:
        # kustomize hands a generator its own config as the only item.
        output = self.function.run([self.function.config], context)
        resources = [Resource(body, place) for body, place in output]
        for resource in resources:
            annotations = resource.annotations
            needs_hash = annotations.pop(_NEEDS_HASH, "false")
            if needs_hash not in GO_BOOLEANS:
                raise resource.error(f"{_NEEDS_HASH} of {resource.id} must be true or false")
            resource.lineage.needs_hash = GO_BOOLEANS[needs_hash]
            resource.lineage.behavior = annotations.pop(_BEHAVIOR, "")
            set_strings(resource.metadata, "annotations", annotations)
        return resources
