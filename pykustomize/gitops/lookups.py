"""What one attempt at a followed object asks about the other objects, and the answers it got."""

from collections.abc import Callable
from typing import TypeVar

from pykustomize import helm
from pykustomize.cluster.builtin import stable_apis
from pykustomize.errors import BuildError
from pykustomize.gitops.inventory import Address, Entry, Inventory
from pykustomize.helm.capabilities import DEFAULT_KUBE_VERSION, ClusterApis
from pykustomize.kube.resource import Resource
from pykustomize.kube.scopes import GroupKind
from pykustomize.options import BuildOptions, version_for_charts

_T = TypeVar("_T")
_Agree = Callable[[list[Entry], list[Entry]], bool]


class NotYet(Exception):
    """Ends an attempt that waits for an object from another one, or for the download of `chart`."""

    def __init__(self, chart: helm.ChartSource | None = None) -> None:
        self.chart = chart


class Lookups:
    """An adapter sees other objects only through this, so that `hold_for` misses no change."""

    def __init__(self, asker: Entry, inventory: Inventory, may_wait: bool) -> None:
        self.found: list[Resource] = []
        """What `find` has returned."""
        self.has_remote_input = asker.is_remote
        """Whether the object, or one that it looked up, comes from something downloaded."""
        self._asker = asker
        self._inventory = inventory
        self._may_wait = may_wait
        self._answers: dict[Address, list[Entry]] = {}
        self._conditions: list[Callable[[Inventory], bool]] = []

    def find(self, group: str, kind: str, namespace: str, name: str) -> Resource | None:
        """Return an object of the same cluster, from anywhere in the tree or from `supply`."""
        address = Address(self._asker.cluster, group, kind, namespace, name)
        found = self._look_up(address) if name else []
        if not found and self._may_wait:
            raise NotYet
        self.found += found
        return found[0] if found else None

    def find_all(self, group: str, kind: str) -> list[Resource]:
        self.summary_of((group, kind), _labels_of)  # A selector may choose among them.
        return self._look_up(Address(self._asker.cluster, group, kind))

    def _look_up(self, address: Address) -> list[Resource]:
        entries = self._answers[address] = self._inventory.look_up(address)
        self.has_remote_input |= any(entry.is_remote for entry in entries)
        return [entry.resource for entry in entries]

    def summary_of(
        self, kind: GroupKind, summarize: Callable[[list[Resource]], _T], cluster: str = ""
    ) -> _T:
        """Like `find_all`, but the adapter is called again only if the summary changes."""
        address = Address(cluster or self._asker.cluster, *kind)
        summary = self._inventory.summary(address, summarize)
        self._conditions.append(lambda now: now.summary(address, summarize) == summary)
        return summary

    def cluster_apis(self, options: BuildOptions, cluster: str) -> ClusterApis:
        """Return the APIs that charts see. Only a change to one that they ask about counts."""
        cluster, asker = cluster or self._asker.cluster, self._asker.address
        built_in = stable_apis(version_for_charts(options) or DEFAULT_KUBE_VERSION)
        given = [*built_in, *options["helm_api_versions"]]
        apis = ClusterApis([*given, *sorted(self._inventory.apis_in(cluster, asker))])
        self._conditions.append(
            lambda now: apis.answer_like(now.apis_in(cluster, asker).union(given))
        )
        return apis

    def supplied(self, resource: Resource) -> Resource | None:
        """Return what `supply` gives in the place of a resource. `Attempts` compares all that."""
        entries = self._inventory.supplied(Address.of(resource, self._asker.cluster))
        return entries[-1].resource if entries else None

    def wait_for_chart(self, chart: helm.ChartSource) -> None:
        """Call this before a chart is used, so that all of a round's are downloaded at once."""
        if self._may_wait and not self._asker.is_skipped:
            raise NotYet(chart)

    def hold_for(self, asker: Entry, inventory: Inventory, agree: _Agree) -> bool:
        """Say whether a new attempt would have the same object, and get the same answers."""
        try:
            return (
                self._asker.is_skipped == asker.is_skipped
                and agree([self._asker], [asker])
                and all(agree(was, inventory.look_up(at)) for at, was in self._answers.items())
                and all(holds(inventory) for holds in self._conditions)
            )
        except BuildError:
            return False  # The next attempt meets the error too, and names its object.


def _labels_of(resources: list[Resource]) -> list[dict[str, str]]:
    return [each.labels for each in resources]
