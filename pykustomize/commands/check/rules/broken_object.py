"""`broken-object`."""

from __future__ import annotations

from pykustomize.base.reports import Rule
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild, Patching
from pykustomize.commands.check.validity import Fault, faults_in

BROKEN_OBJECT = Rule(
    "broken-object",
    "A patch leaves an object that no cluster takes",
    """
    A merge patch or a JSON patch leaves what no cluster takes, and no later step mends it.

    ```yaml
    volumes:
    - name: data  # keeps the base's emptyDir too
      persistentVolumeClaim: {claimName: web}
    ```

    Set the old field to null: `emptyDir: null`. The rule finds:

    - a container with no image, as a misspelt name makes; no containers; containers at the wrong
      depth;
    - a container with no name, or with a request above its limit;
    - a volume, a variable, a probe, a lifecycle hook, a PersistentVolume or an Ingress backend with
      two sources; a mount with no volume;
    - two containers, volumes or ports of one name; a variable whose value is a number or a boolean;
    - a mapping in place of a pod's or a container's list, or a list inside one;
    - `Recreate` with `rollingUpdate`; a selector that the pods' labels do not fit;
    - a Service with several ports that lack distinct names, a `nodePort` under `ClusterIP`, or no
      cluster IP under `NodePort` or `LoadBalancer`;
    - a PodDisruptionBudget with both bounds.
    """,
)


class BrokenObject(Finder):
    rules = (BROKEN_OBJECT,)

    def finished(self, build: FinishedBuild) -> None:
        for resource in build.resources:
            patchings = list(build.patchings(resource))
            for fault in faults_in(resource.body) if patchings else ():
                if causes := [each for each in patchings if _causes(each, fault)]:
                    paths = fault.path, fault.other_path or fault.path
                    places = {path: causes[-1].place_of(path) for path in paths}
                    place = places[min(paths, key=lambda at: len(at) - len(places[at].path))]
                    message = f"after this patch, {fault.message}"
                    self.report(str(resource.id), place, message, fault.advice, fault.path)


def _causes(patching: Patching, fault: Fault) -> bool:
    before, after = (
        {each.message for each in faults_in(b)} for b in (patching.before, patching.after)
    )
    return fault.message in after - before
