"""`changed-order`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from pykustomize.base.places import Place, dotted
from pykustomize.base.trees import KeyPath, items_at
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.commands.check.patchings import Patching
from pykustomize.commands.check.rule import Rule
from pykustomize.commands.check.trees import containers_of, pod_specs_in
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.transformers.patching import MergePatch
from pykustomize.yaml import text_at

_VARIABLE = re.compile(r"\$\$|\$\(([^()]+)\)")


class _Order(NamedTuple):
    """`first` stands before `second` in a list. `container` is empty for init containers."""

    container: str
    first: str
    second: str


class ChangedOrder(Rule):
    name = "changed-order"
    summary = "A patch reorders init containers, or puts $(VAR) before VAR"

    def __init__(self) -> None:
        super().__init__()
        self._caused: dict[Resource, dict[_Order, Place]] = {}

    def patched(self, patching: Patching) -> None:
        body, patch, caused = patching.resource.body, patching.patch, {}
        if early := dict(_early_uses(body)):
            old = dict(_early_uses(patching.before))
            caused = {order: path for order, path in early.items() if order not in old}
        if isinstance(patch, MergePatch):
            old, asked = dict(_init_orders(patching.before)), dict(_init_orders(patch.body))
            for order, path in _init_orders(body) if old else ():
                if _Order("", order.second, order.first) in old and order not in asked:
                    caused[order] = path
        for order, path in caused.items():
            self._caused.setdefault(patching.resource, {})[order] = patching.place_nearest(path)

    def finished(self, build: FinishedBuild) -> None:
        """A later patch may have put the order right. Each item that moved is reported once."""
        for resource, caused in self._caused.items():
            orders = [*_early_uses(resource.body), *_init_orders(resource.body)]
            moved = {path: order for order, path in reversed(orders) if order in caused}
            for path, order in moved.items() if resource in build else ():
                self.report(str(resource.id), caused[order], *_words(order), dotted(path))


def _words(order: _Order) -> tuple[str, str]:
    container, first, second = order
    advice = f"list `- name: {second}` above it in the patch, as a patch's items go first"
    if container:
        return f"{first} now comes before {second}, so its $({second}) is not expanded", advice
    return f"the init container {first} now runs before {second}", advice


def _init_orders(body: Tree) -> Iterator[tuple[_Order, KeyPath]]:
    for path, pod in pod_specs_in(body):
        for (number, first), (_, second) in combinations(items_at(pod, "initContainers"), 2):
            order = _Order("", text_at(first, "name"), text_at(second, "name"))
            yield order, (*path, "initContainers", number)


def _early_uses(body: Tree) -> Iterator[tuple[_Order, KeyPath]]:
    """Kubernetes expands `$(VAR)` only from the variables that stand above it."""
    for pod_path, pod in pod_specs_in(body):
        for path, container in containers_of(pod, pod_path):
            variables = items_at(container, "env")
            names = [text_at(variable, "name") for _, variable in variables]
            for position, (number, variable) in enumerate(variables):
                for used in _VARIABLE.findall(text_at(variable, "value")):
                    if used in names and names.index(used) > position:
                        order = _Order(text_at(container, "name") or "?", names[position], used)
                        yield order, (*path, "env", number)
