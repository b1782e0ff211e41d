"""An API server of one version, with the CRDs at hand."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import islice

from pykustomize import limits
from pykustomize.base.trees import KeyPath, map_texts, mapping_at
from pykustomize.cluster import builtin
from pykustomize.cluster.custom_definitions import Crd, our_definitions
from pykustomize.cluster.faults import Fault, Verdict, rests_on_later_text
from pykustomize.cluster.rules import faults_by_rules
from pykustomize.cluster.rules.metadata import ANNOTATION_BYTES
from pykustomize.cluster.structure import KEEPS_UNKNOWN, ApiSchema
from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at, to_plain


class Cluster:
    def __init__(self, version: str | None = None, crds: Iterable[Tree] = ()) -> None:
        """`version` is such as `1.34`, and by default the newest. Of two CRDs, the first counts."""
        self.minor = builtin.minor_of(version)
        self._schemas = builtin.schemas_of_version(self.minor)
        self._definitions: dict[tuple[str, str], Crd] = {}
        for definition in map(Crd, crds):
            self._definitions.setdefault((definition.group, definition.kind), definition)

    def definition_of(self, api_version: str, kind: str) -> Crd | None:
        key = builtin.group_of(api_version), kind
        if key in self._definitions or builtin.is_built_in(api_version):
            return self._definitions.get(key)
        return our_definitions().get(key)

    def schema_of(self, api_version: str, kind: str) -> ApiSchema | None:
        """A quantity has `format: quantity`. `default` is there where OpenAPI states one."""
        if definition := self.definition_of(api_version, kind):
            return definition.schema(api_version.rpartition("/")[2])
        return self._schemas.of_kind(api_version, kind)

    def is_namespaced(self, api_version: str, kind: str) -> bool:
        """Return False for a kind that we do not know."""
        if definition := self.definition_of(api_version, kind):
            return definition.is_namespaced
        return builtin.is_namespaced(api_version, kind)

    def faults(self, body: Tree) -> list[Fault]:
        return self.judge(body).faults

    def judge(self, body: Tree, old: Tree | None = None) -> Verdict:
        """Return why the server would not create an object, and whether we could see all of it."""
        plain = to_plain(body)
        if mapping_at(plain, "sops"):
            del plain["sops"]
        if text_at(plain, "metadata", "annotations", "avp.kubernetes.io/path"):
            # With this annotation, the Vault plugin's markers are only `<key>`.
            plain = map_texts(plain, lambda text: text.replace("<", "<path:"))
        faults, is_whole = self._judge(plain, old)
        sure = (fault for fault in faults if not rests_on_later_text(fault, plain))
        faults = list(islice(sure, limits.FAULTS_PER_OBJECT))
        if len(json.dumps(plain, separators=(",", ":"), ensure_ascii=False)) > ANNOTATION_BYTES:
            problem = "is over 256 KiB"
            faults.append(Fault((), problem, "apply it server-side", only="client-side"))
        return Verdict(_one_for_each_field(faults), is_whole)

    def update_faults(
        self, old: Tree, new: Tree, storage_classes: Iterable[Tree] = ()
    ) -> list[Fault]:
        """Return why the server would not replace one object by another of its group and kind."""
        from pykustomize.cluster import updates

        old = to_plain(old)
        new = updates.as_applied(old, to_plain(new))
        api_version, kind = text_at(new, "apiVersion"), text_at(new, "kind")
        is_custom = self.definition_of(api_version, kind) is not None
        # We cannot convert a custom resource from another version.
        faults = self.judge(new, old if old.get("apiVersion") == api_version else None).faults
        if faults and not (is_custom and self.minor < updates.FIRST_TO_RATCHET):
            faults = updates.fresh_faults(old, self.faults(old), new, faults, is_custom)
        if not is_custom and (schema := self.schema_of(api_version, kind)):
            faults += updates.refused_changes(old, new, schema, self.minor, storage_classes)
        sure = [f for f in faults if not (f.is_about_change and rests_on_later_text(f, old))]
        return _one_for_each_field(sure)

    def restart_cause(self, old: Tree, new: Tree) -> KeyPath | None:
        """Return a changed field for which a workload replaces its pods, if there is one."""
        from pykustomize.cluster import updates

        return updates.restart_cause(old, new, self._schemas.of_type("core.v1.PodTemplateSpec"))

    def _judge(self, body: Tree, old: Tree | None) -> Verdict:
        api_version, kind = text_at(body, "apiVersion"), text_at(body, "kind")
        if not api_version or not kind:
            return Verdict([Fault(("kind" if api_version else "apiVersion",), "is required")], True)
        body |= {"apiVersion": api_version, "kind": kind}
        if definition := self.definition_of(api_version, kind):
            # CEL is slow to import, and many builds have no use for it.
            from pykustomize.cluster.custom import judge_custom

            if definition.has_left(api_version.rpartition("/")[2]):
                return Verdict([_version_has_left(definition, api_version)], True)
            faults, is_whole = judge_custom(definition, body, old)
            return Verdict(self._faults_by_schema(body, self._any_object()) + faults, is_whole)
        if schema := self._schemas.of_kind(api_version, kind):
            return Verdict(self._faults_by_schema(body, schema), True)
        if fault := self._schemas.why_not_served(api_version, kind):
            return Verdict([fault], True)
        return Verdict(self._faults_by_schema(body, self._any_object()), False)

    def _any_object(self) -> ApiSchema:
        metadata = self._schemas.of_type("meta.v1.ObjectMeta")
        return {"type": "object", KEEPS_UNKNOWN: True, "properties": {"metadata": metadata}}

    def _faults_by_schema(self, body: Tree, schema: ApiSchema) -> list[Fault]:
        api_version, kind = body["apiVersion"], body["kind"]
        is_unknown = self.schema_of(api_version, kind) is None
        is_namespaced = is_unknown or self.is_namespaced(api_version, kind)
        return faults_by_rules(body, schema, self.minor, is_namespaced)


def _version_has_left(definition: Crd, api_version: str) -> Fault:
    problem = f"{api_version} is not served by the CRD of {definition.kind}"
    advice = f"use {definition.group}/{definition.served[0]}"
    return Fault(("apiVersion",), problem, advice, is_removed_api=True)


def _one_for_each_field(faults: list[Fault]) -> list[Fault]:
    """Keep the first fault of each field.

    A fault of only one way of applying goes too, if its item has one that every way refuses.
    """
    certain: dict[KeyPath, Fault] = {}
    for fault in faults:
        if not fault.only:
            certain.setdefault(fault.path, fault)
    items = {path[:-1] for path in certain} | certain.keys()
    return [*certain.values(), *(f for f in faults if f.only and not (f.path and f.path in items))]
