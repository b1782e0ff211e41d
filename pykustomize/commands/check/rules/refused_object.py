"""`invalid-object`, `broken-object` and `removed-api`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from pykustomize.base.reports import Rule
from pykustomize.base.trees import ABSENT, KeyPath, is_leaf, value_at
from pykustomize.cluster.builtin import is_built_in
from pykustomize.cluster.faults import Fault
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild, Patching
from pykustomize.commands.check.lines import EarlierField
from pykustomize.commands.judging import NO_NAMESPACE, Judge, Unsettled, crds_among
from pykustomize.gitops.ways import way_of_applying
from pykustomize.history.causes import is_patch
from pykustomize.history.versions import Version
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
        parts = {resource: part for part in build.parts for resource in part.resources}
        clusters: dict[str, list[Resource]] = defaultdict(list)
        for resource in build.resources:
            # A folder of transformers' configs builds too, but goes to no cluster.
            if text_at(resource.body, "apiVersion") != "builtin":
                clusters[parts[resource].cluster if resource in parts else ""].append(resource)
        for resources in clusters.values():
            crds = crds_among([*(resource.body for resource in resources), *self._crd_files])
            self.crds |= crds
            judge = Judge(build.judging, crds)
            for resource in resources:
                owner = parts[resource].owner if resource in parts else None
                self._judge(_History(build, judge, resource), owner)

    def _judge(self, history: _History, owner: Resource | None) -> None:
        judge, resource, body = history.judge, history.resource, history.resource.body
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

    def _report(self, history: _History, fault: Fault, is_hint: bool) -> None:
        resource, advice = history.resource, fault.advice or "correct it"
        message = fault.message(resource.body)
        if fault.only:
            message += f", which {fault.only} apply refuses"
        earlier, cause, as_caused = history.cause_of(fault)
        if earlier and is_patch(cause.cause) and not fault.is_removed_api:
            patching = Patching(earlier.body, cause)
            places = {path: patching.place_of(path) for path in (*as_caused.others, as_caused.path)}
            # The patch's line that comes nearest to one of the fields.
            place = places[min(places, key=lambda path: len(path) - len(places[path].path))]
            message, more = f"after this patch, {message}", {"rule": BROKEN_OBJECT}
            self.report(
                str(resource.id), place, message, advice, fault.path, is_hint=is_hint, **more
            )
        else:
            rule = REMOVED_API if fault.is_removed_api else INVALID_OBJECT
            path = history.field_to_change(fault, cause)
            place = EarlierField(resource, path, cause.time)
            self.report(str(resource.id), place, message, advice, path, rule=rule, is_hint=is_hint)


class _History:
    """Looks back through a resource's versions, which only a fault makes worth the time."""

    def __init__(self, build: FinishedBuild, judge: Judge, resource: Resource) -> None:
        self.judge = judge
        self.resource = resource
        self._recorder = build.recorder
        self._faults: dict[int, dict[str, Fault]] = {}

    def cause_of(self, fault: Fault) -> tuple[Version | None, Version, Fault]:
        """Return the version that brought a fault, after the one before it, and the fault there.

        A step that replaces a bad value with another brings the fault anew. One that adds to it,
        as a prefix does, does not.
        """
        message = fault.message(self.resource.body)
        versions = list(self._versions_from_last())
        for version, earlier in pairwise(versions):
            before = self._faults_in(earlier).get(message)
            if before is None or _is_replaced(
                value_at(earlier.body, before.path), value_at(version.body, fault.path)
            ):
                return earlier, version, fault
            fault = before
        return None, versions[-1], fault

    def _versions_from_last(self) -> Iterator[Version]:
        self._recorder.fields(self.resource)  # which records the last
        versions = reversed(self._recorder.versions[self.resource])
        return (version for version in versions if version.body is not ABSENT)

    def _faults_in(self, version: Version) -> dict[str, Fault]:
        if id(version) not in self._faults:
            faults = self.judge.verdict(version.body).faults
            self._faults[id(version)] = {each.message(version.body): each for each in faults}
        return self._faults[id(version)]

    def field_to_change(self, fault: Fault, cause: Version) -> KeyPath:
        """Of fields that conflict, take one that the step set, and from the user's own value."""
        fields = self._recorder.fields(self.resource)

        def rank(path: KeyPath) -> tuple[bool, bool]:
            edits = [edit for edit in fields.nearest(path).edits if edit.version is cause]
            values = (self._recorder.blame(edits[0]).values or ()) if edits else ()
            return bool(edits), any(not value.is_default for value in values)

        present = (path for path in fault.others if value_at(fields.value, path) is not ABSENT)
        return max((fault.path, *present), key=rank)


def _is_replaced(old: object, new: object) -> bool:
    if isinstance(old, str) and isinstance(new, str):
        return old not in new
    return is_leaf(new) and old != new
