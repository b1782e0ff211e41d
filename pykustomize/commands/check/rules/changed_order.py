"""`changed-order`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from pykustomize.base.reports import Rule
from pykustomize.base.trees import KeyPath, items_at
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild, Patching
from pykustomize.commands.check.trees import containers_of, pod_specs_in
from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at

CHANGED_ORDER = Rule(
    "changed-order",
    "A patch reorders init containers, or puts $(VAR) before VAR",
    """
    A patch's items go to the front of a merged list. That reorders init containers, and puts a
    variable before the one that it uses, so that `$(NODE)` stays unexpanded.

    ```yaml
    env:
    - {name: AGENT, value: "$(NODE):8125"}  # NODE is in the base, and now comes second
    ```

    List the earlier items by name alone above yours: `- name: NODE`. A new init container goes
    first too. That is no finding, since the others keep their order.
    """,
)


_VARIABLE = re.compile(r"\$\$|\$\(([^()]+)\)")


class _Order(NamedTuple):
    """`first` stands before `second` in a list. `container` is empty for init containers."""

    container: str
    first: str
    second: str


class ChangedOrder(Finder):
    rules = (CHANGED_ORDER,)

    def finished(self, build: FinishedBuild) -> None:
        """A later patch may have put the order right. Each item that moved is reported once."""
        for resource in build.resources:
            patchings = list(build.patchings(resource))
            orders = (
                [*_early_uses(resource.body), *_init_orders(resource.body)] if patchings else []
            )
            caused = {
                order: each.place_of(path)
                for each in (patchings if orders else ())
                for order, path in _caused_by(each)
            }
            moved = {path: order for order, path in reversed(orders) if order in caused}
            for path, order in moved.items():
                self.report(str(resource.id), caused[order], *_words(order), path)


def _caused_by(patching: Patching) -> Iterator[tuple[_Order, KeyPath]]:
    old = dict(_early_uses(patching.before))
    yield from ((order, path) for order, path in _early_uses(patching.after) if order not in old)
    if patch := patching.merge_patch:
        old, asked = dict(_init_orders(patching.before)), dict(_init_orders(patch))
        for order, path in _init_orders(patching.after):
            if _Order("", order.second, order.first) in old and order not in asked:
                yield order, path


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
