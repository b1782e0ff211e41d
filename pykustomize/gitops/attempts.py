"""Lets one build take over the followed objects of another, where they would come out the same."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pykustomize import limits
from pykustomize.errors import BuildError
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.inventory import Address, Entry, Inventory, exact_form
from pykustomize.kube.resource import Resource
from pykustomize.sources.files.reads import Reads
from pykustomize.sources.files.tree import FileTree


class Outcome(NamedTuple):
    following: Following
    deployment: Deployment
    failure: BuildError | None = None


class Attempts:
    """The outcomes of one build's followed objects, and those of an `earlier` build.

    The two builds have the same options, and may have other files. What is taken over consists of
    the very same resources, with the lines of the earlier build's files.
    """

    def __init__(self, earlier: Attempts | None = None) -> None:
        self._earlier = earlier
        self._reusable: dict[Address, list[Outcome]] = {}
        self._answers = Reads()  # Many releases read the same chart.
        self._failed: set[Address] = set()
        self._outcomes = defaultdict[Address, list[Outcome]](list)
        self._common_inputs: object = None

    def start(self, working_tree: str, supplied: Sequence[Resource]) -> None:
        """Take note of what any object may depend on."""
        self._common_inputs = working_tree, list(map(exact_form, supplied))
        if self._earlier and self._earlier._common_inputs == self._common_inputs:
            self._reusable = dict(self._earlier._outcomes)

    def add(self, address: Address, outcome: Outcome) -> None:
        self._outcomes[address].append(outcome)

    def count(self, address: Address) -> int:
        return len(self._outcomes[address])

    def earlier_outcome(self, entry: Entry, inventory: Inventory, tree: FileTree) -> Outcome | None:
        if self.count(entry.address) >= limits.FOLLOW_ATTEMPTS:
            return None  # An attempt of its own says that it does not settle.
        for outcome in reversed(self._reusable.get(entry.address, [])):
            if outcome.following.holds_for(entry, inventory, tree, self._answers):
                return outcome
        return None

    def forget_earlier(self, address: Address) -> None:
        self._reusable.pop(address, None)

    def new_failures(self, outcomes: Mapping[Address, Outcome]) -> list[Address]:
        """Return the objects that failed in the end, and did not in the earlier build."""
        failed = [address for address, outcome in outcomes.items() if outcome.failure]
        self._failed = set(failed)
        return [each for each in failed if not (self._earlier and each in self._earlier._failed)]
