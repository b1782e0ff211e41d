"""`shared-object`."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.audit.builds import Run
from pykustomize.audit.rule import Rule
from pykustomize.kube.resource import NO_SCOPE, ResourceId
from pykustomize.kube.scopes import is_cluster_scoped
from pykustomize.records import Place
from pykustomize.reports import Finding


class SharedObject(Rule):
    name = "shared-object"
    summary = "Several installs make the same object"

    @classmethod
    def across(cls, findings: list[Finding], run: Run) -> Iterator[Finding]:
        examinations = run.examinations if run.is_one_cluster else []
        scopes = {kind: scope for each in examinations for kind, scope in each.scopes.items()}
        makers: dict[tuple[str, ...], list[tuple[str, ResourceId, Place]]] = {}
        names: set[str] = set()
        for number, each in enumerate(examinations, 1):
            # Two refs of one git URL are shown alike.
            target = f"{each.name} ({number})" if each.name in names else each.name
            names.add(target)
            for id_, place in each.objects:
                group, _, kind, name, namespace = id_
                if is_cluster_scoped((group, kind), lambda: scopes):
                    namespace = NO_SCOPE
                makers.setdefault((group, kind, name, namespace), []).append((target, id_, place))
        for (*_, namespace), made in makers.items():
            targets = dict.fromkeys(target for target, _, _ in made)
            if len(targets) < 2:
                continue
            _, id_, place = made[0]
            if namespace == NO_SCOPE:
                field, advice = "metadata.name", "install it once, or give each its own name"
            else:
                field, advice = "metadata.namespace", "give each its own namespace or name"
            message = f"it is made by each of {', '.join(targets)}, so they would fight over it"
            yield Finding("shared-object", str(id_), field, place.file, place.line, message, advice)
