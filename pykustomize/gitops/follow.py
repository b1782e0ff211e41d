"""Follows a target's objects in rounds, until each has been built with all that it looks up.

One object's values may come from any other's output. So a round first gathers what is known so
far, and then builds the objects that are new, or whose lookups have a different answer now.
"""

from collections.abc import Iterable
from contextlib import suppress

from pykustomize import helm, limits
from pykustomize.errors import BuildError, LimitError
from pykustomize.gitops.adapters import ADAPTERS
from pykustomize.gitops.attempts import Attempts, Outcome
from pykustomize.gitops.following import Deployment, Following, Surroundings
from pykustomize.gitops.inventory import CRD, Address, Entry, Inventory
from pykustomize.gitops.lookups import NotYet
from pykustomize.gitops.namespaces import joining_namespaces, taking_back
from pykustomize.gitops.outcomes import joined
from pykustomize.gitops.selection import Selection
from pykustomize.gitops.start import build_start
from pykustomize.gitops.working_tree import WorkingTree
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.observer import Observer
from pykustomize.kustomize.run import Built, Target, transform_finished
from pykustomize.kustomize.session import Session
from pykustomize.kustomize.supplied import read_supplied
from pykustomize.options import for_followed_objects


def follow(
    session: Session, target: Target, observer: Observer, attempts: Attempts | None = None
) -> Built:
    """With `attempts`, a followed object is built only if their earlier build has it otherwise."""
    selection = Selection(session.options)
    start, loader = build_start(session, target, observer)
    supplied = read_supplied(session, start.report.warn)
    inner = session._replace(options=for_followed_objects(session.options))
    surroundings = Surroundings(inner, observer, WorkingTree(loader), attempts is not None)
    if attempts is None:
        attempts = Attempts()
    else:
        attempts.start(surroundings.working_tree.source.folder, supplied)
    rounds = _Rounds(surroundings, attempts, selection, start.resources, supplied)
    outcomes, inventory = rounds.run()
    with session.new_build(loader, observer) as context:
        for resource, step in joining_namespaces(inventory).get(None, []):
            transform_finished([resource], [step], context)
    kept = selection.kept(outcomes, inventory, start.report)
    built = joined(start, outcomes, kept, inventory, attempts.new_failures(kept))
    return built._replace(
        matched_arguments=built.matched_arguments | selection.matched_patterns(outcomes),
        left_out=[str(inventory[at].resource.id) for at in outcomes if at not in kept],
    )


class _Rounds:
    def __init__(
        self,
        surroundings: Surroundings,
        attempts: Attempts,
        selection: Selection,
        start: list[Resource],
        supplied: list[Resource],
    ) -> None:
        self._surroundings = surroundings
        self._start = start
        self._supplied = supplied
        self._first_installs: set[Address] = set()
        self._inventory = Inventory(supplied, self._first_installs)
        self._reached: list[Address] = []
        self._outcomes: dict[Address, Outcome] = {}
        self._attempts = attempts
        self._selection = selection

    def run(self) -> tuple[dict[Address, Outcome], Inventory]:
        """Return the outcome of each object that was reached, in order, and all that is known."""
        while due := self._gather() or self._settle_namespaces():
            waits = [wait for address in due if (wait := self._attempt(address, may_wait=True))]
            # If all are waiting, nothing new can turn up, so they go on with what there is.
            if len(waits) == len(due):
                self._download([wait.chart for wait in waits if wait.chart])
                for address in due:
                    self._attempt(address, may_wait=False)
        return {address: self._outcomes[address] for address in self._reached}, self._inventory

    def _download(self, charts: list[helm.ChartSource]) -> None:
        # A chart that fails is asked for again by its own object, which the error then names.
        with suppress(BuildError):
            helm.download_together(charts, self._surroundings.session.new_loader().workspace)

    def _settle_namespaces(self) -> list[Address]:
        """Return the objects that came from a build with other last steps, to be built anew."""
        unfit, joining = [], joining_namespaces(self._inventory)
        for address in self._reached:
            following, deployment, _ = self._outcomes[address]
            scopes = self._inventory.scopes_in(deployment.cluster or address.cluster)
            steps = taking_back(following.filled_in, scopes) + joining.get(address, [])
            if not following.finish(steps):
                unfit.append(address)
                self._attempts.forget_earlier(address)
                del self._outcomes[address]
        return unfit

    def _gather(self) -> list[Address]:
        """Take stock anew, and return the objects that are still to be built."""
        self._inventory, self._reached = Inventory(self._supplied, self._first_installs), []
        self._add(Entry(resource) for resource in self._start)
        if len(self._reached) > limits.FOLLOWED_OBJECTS:
            raise LimitError(
                f"more objects are followed than the limit of {limits.FOLLOWED_OBJECTS:,}"
            )
        return [address for address in self._reached if self._is_due(address)]

    def _add(self, entries: Iterable[Entry]) -> None:
        new = [entry for entry in entries if self._inventory.add(entry)]
        for entry in new:
            address = entry.address
            if (address.group, address.kind) not in ADAPTERS:
                continue
            self._reached.append(address)
            self._selection.note(address, entry.maker)
            if outcome := self._outcomes.get(address):
                self._add(_deployed_by(entry, outcome))

    def _entry(self, address: Address) -> Entry:
        return self._inventory[address]._replace(is_skipped=self._selection.is_skipped(address))

    def _is_due(self, address: Address) -> bool:
        if address not in self._outcomes:
            return True
        if self._attempts.count(address) > limits.FOLLOW_ATTEMPTS:
            return False
        following = self._outcomes[address].following
        return following.is_outdated(self._entry(address), self._inventory)

    def _attempt(self, address: Address, may_wait: bool) -> NotYet | None:
        """Follow one object to its outcome, good or bad, or return what it waits for."""
        entry, tree = self._entry(address), self._surroundings.session.tree
        earlier = self._attempts.earlier_outcome(entry, self._inventory, tree)
        try:
            outcome = earlier or self._follow(entry, may_wait)
        except NotYet as wait:
            return wait
        # A chart may print a CRD only while the cluster lacks it, which would never settle.
        if address in self._outcomes and _crds_of(self._outcomes[address]) - _crds_of(outcome):
            self._first_installs.add(address)
        self._outcomes[address] = outcome
        self._attempts.add(address, outcome)
        return None

    def _follow(self, entry: Entry, may_wait: bool) -> Outcome:
        address = entry.address
        self._surroundings.observer.attempting(address)
        following = Following(entry, self._surroundings, self._inventory, may_wait)
        try:
            # `new_build` makes an error of runaway recursion.
            with entry.resource.place, following.session.new_build(following.loader):
                _check_limits(entry, self._attempts.count(address))
                adapter = ADAPTERS[address.group, address.kind]
                return Outcome(following, adapter(entry.resource, following))
        except BuildError as error:
            # Its traceback would keep the whole build in memory.
            return Outcome(following, Deployment([]), error.with_traceback(None))


def _deployed_by(maker: Entry, outcome: Outcome) -> list[Entry]:
    cluster, is_remote = outcome.deployment.cluster or maker.cluster, outcome.following.is_remote
    depth, address = maker.depth + 1, maker.address
    return [Entry(r, cluster, depth, is_remote, address) for r in outcome.deployment.resources]


def _crds_of(outcome: Outcome) -> set[str]:
    return {r.id.name for r in outcome.deployment.resources if (r.id.group, r.id.kind) == CRD}


def _check_limits(entry: Entry, attempts: int) -> None:
    if entry.depth >= limits.FOLLOW_DEPTH:
        raise LimitError(f"followed objects are nested past the limit of {limits.FOLLOW_DEPTH}")
    if attempts >= limits.FOLLOW_ATTEMPTS:
        raise LimitError(
            "it depends on its own output, which still changes after the limit of "
            f"{limits.FOLLOW_ATTEMPTS} builds"
        )
