"""`sortOptions`: the order of the output."""

from pykustomize.base.records import Record
from pykustomize.kube.order import KindOrder
from pykustomize.kube.resource import Resource


class LegacySortOptions(Record):
    order_first: list[str]
    order_last: list[str]


class SortOptions(Record):
    order: str
    legacy_sort_options: LegacySortOptions | None

    def sort(self, resources: list[Resource]) -> list[Resource]:
        custom = self.legacy_sort_options
        if self.order not in ("fifo", "legacy"):
            raise self.place.error("sortOptions.order must be fifo or legacy")
        if self.order == "fifo":
            if custom is not None:
                raise self.place.error("legacySortOptions needs `order: legacy`")
            return resources
        kinds = KindOrder() if custom is None else KindOrder(custom.order_first, custom.order_last)

        def key(resource: Resource) -> tuple[int, bool, str, str]:
            group, version, kind, name, namespace = resource.id
            rank, kind_text = kinds.key(group, version, kind)
            # Kubernetes' own Namespaces come before any other kind of that name.
            is_later = not rank or (group, kind) != ("", "Namespace")
            return rank, is_later, kind_text, f"{namespace or '~X'}|{name}"

        return sorted(resources, key=key)
