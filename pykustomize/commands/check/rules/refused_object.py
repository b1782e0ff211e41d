"""`invalid-object`, `broken-object` and `removed-api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize.base.reports import Rule
from pykustomize.cluster.builtin import is_built_in
from pykustomize.cluster.faults import Fault
from pykustomize.commands.check.fault_history import FaultHistory
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.judging import NO_NAMESPACE, Judge, Unsettled, crds_among
from pykustomize.gitops.ways import way_of_applying
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at

if TYPE_CHECKING:
    from pykustomize.helm import Chart, ReleaseSpec, Rendering

INVALID_OBJECT = Rule(
    "invalid-object",
    "The API server would refuse an object",
    """
    It has an unknown field, a wrong type, a missing field, a value that is not allowed or fields
    that conflict, or it fails its CRD. [Validation](validation.md) says what is checked.

    ```yaml
    resources:
      limits: {memory: 512MB}  # 512M or 512Mi
    ```

    Change the line that is named, which may be a chart's value, a label or a `namePrefix`.
    """,
    needs_whole_build=True,
)
BROKEN_OBJECT = Rule(
    "broken-object",
    "A patch leaves an object that the API server would refuse",
    """
    This is `invalid-object`, where a patch made it so and no later step mends it.

    ```yaml
    volumes:
    - name: data  # keeps the base's emptyDir too
      persistentVolumeClaim: {claimName: web}
    ```

    Set the old field to null: `emptyDir: null`. A container with no image usually has a misspelt
    name.
    """,
    needs_whole_build=True,
)
REMOVED_API = Rule(
    "removed-api",
    "An `apiVersion` is no longer served",
    """
    ```yaml
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    ```

    This version of Kubernetes, or the CRD at hand, has dropped it. Use the successor that is named,
    or give your cluster's version with `--kube-version`.
    """,
    needs_whole_build=True,
)


class RefusedObject(Finder):
    rules = (INVALID_OBJECT, BROKEN_OBJECT, REMOVED_API)

    def __init__(self) -> None:
        super().__init__()
        self._crd_files: list[Tree] = []
        self._lacking_values: set[Resource] = set()

    def rendered(
        self, spec: ReleaseSpec, chart: Chart, rendering: Rendering, resources: list[Resource]
    ) -> None:
        self._crd_files += (each.value for file in rendering.crd_files for each in file.documents)
        if spec.options.lacks_values:
            self._lacking_values.update(resources)

    def finished(self, build: FinishedBuild) -> None:
        self.crds = crds_among(self._crd_files)  # A build may be empty but for these.
        owners = {resource: part.owner for part in build.parts for resource in part.resources}
        for resources in build.clusters.values():
            crds = crds_among([*(resource.body for resource in resources), *self._crd_files])
            self.crds |= crds
            judge = Judge(build.judging, crds)
            for resource in resources:
                # A folder of transformers' configs builds too, but goes to no cluster.
                if text_at(resource.body, "apiVersion") != "builtin":
                    self._judge(FaultHistory(build.recorder, judge, resource, owners.get(resource)))

    def _judge(self, history: FaultHistory) -> None:
        judge, resource, owner = history.judge, history.resource, history.owner
        body = resource.body
        verdict = judge.verdict(body)
        is_defined = judge.has_crd_of(body) or is_built_in(text_at(body, "apiVersion"))
        if not (verdict.is_whole and is_defined):
            self.unsettled.append(Unsettled(body, verdict))
        for fault in verdict.faults:
            is_refused = fault.only in (None, way_of_applying(resource, owner))
            self._report(history, fault, not is_refused or resource in self._lacking_values)
        is_under_flux = owner is not None and owner.id.kind == "Kustomization"
        if is_under_flux and judge.lacks_namespace(body):
            fault = NO_NAMESPACE
            self.report_field(resource, fault.path, fault.message(body), fault.advice)

    def _report(self, history: FaultHistory, fault: Fault, is_hint: bool) -> None:
        resource, origin = history.resource, history.origin_of(fault)
        message, advice = fault.message(resource.body), fault.advice or "correct it"
        if fault.only:
            message += f", which {fault.only} apply refuses"
        if origin.is_patch and not fault.is_removed_api:
            rule, message = BROKEN_OBJECT, f"after this patch, {message}"
            place, path = origin.place_in_patch(), fault.path
        else:
            rule = REMOVED_API if fault.is_removed_api else INVALID_OBJECT
            place = history.field_to_change(fault, origin)
            path = place.steps
        self.report(str(resource.id), place, message, advice, path, rule=rule, is_hint=is_hint)
