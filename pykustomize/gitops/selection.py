"""Chooses among the followed objects, by the options `skip` and `only`.

Any object may lead to a chosen one, or deploy a ConfigMap or a CRD that it looks up. So the others
are built too, and are left out at the end. Those that are skipped may download nothing.
"""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, Self

from pykustomize.base.reports import Omission, Report
from pykustomize.base.wording import counted, few_of
from pykustomize.errors import InputError
from pykustomize.gitops.attempts import Outcome
from pykustomize.gitops.inventory import Address, Inventory
from pykustomize.options import BuildOptions, option_name

_MOST_NAMED = 20


class _Pattern(NamedTuple):
    text: str
    kind: str
    namespace: str = "*"
    name: str = "*"

    @classmethod
    def read(cls, text: str) -> Self:
        match text.lower().split("/"):
            case [kind] if kind:
                return cls(text, kind)
            case [kind, name] if kind and name:
                return cls(text, kind, name=name)
            case [kind, namespace, name] if kind and namespace and name:
                return cls(text, kind, namespace, name)
        raise InputError(f'"{text}" is not of the form KIND, KIND/NAME or KIND/NAMESPACE/NAME')

    def matches(self, address: Address) -> bool:
        texts = address.kind.lower(), address.namespace, address.name
        return all(map(fnmatchcase, texts, (self.kind, self.namespace, self.name)))


class Selection:
    """What holds for an object also holds for those that it leads to. `skip` beats `only`."""

    def __init__(self, options: BuildOptions) -> None:
        self._skip = list(map(_Pattern.read, options["skip"]))
        self._only = list(map(_Pattern.read, options["only"]))
        self._given = [name for name in ("skip", "only") if options.get(name)]
        self._lineages: dict[Address, tuple[Address, ...]] = {}

    def note(self, address: Address, parent: Address | None) -> None:
        """Take note of a followed object, and of the one that deploys it."""
        self._lineages[address] = (*self._lineages[parent], address) if parent else (address,)

    def is_skipped(self, address: Address) -> bool:
        return self._selects(self._skip, address)

    def _is_chosen(self, address: Address) -> bool:
        is_wanted = not self._only or self._selects(self._only, address)
        return is_wanted and not self.is_skipped(address)

    def _selects(self, patterns: Sequence[_Pattern], address: Address) -> bool:
        return any(p.matches(each) for p in patterns for each in self._lineages[address])

    def matched_patterns(self, outcomes: Mapping[Address, Outcome]) -> set[str]:
        patterns = *self._skip, *self._only
        return {each.text for each in patterns if any(map(each.matches, outcomes))}

    def kept(
        self, outcomes: Mapping[Address, Outcome], inventory: Inventory, report: Report
    ) -> dict[Address, Outcome]:
        """Return the chosen outcomes and those that lead to them, and report the others."""
        kept = {each for at in filter(self._is_chosen, outcomes) for each in self._lineages[at]}
        names = {at: str(inventory[at].resource.id) for at in outcomes if at not in kept}
        if names:
            count, flags = counted(len(names), "followed object"), map(option_name, self._given)
            some = few_of(list(names.values()), _MOST_NAMED)
            report.warn(Omission(f"{count} left out by {' and '.join(flags)}: {some}"))
        failed = [n for at, n in names.items() if outcomes[at].failure and not self.is_skipped(at)]
        if failed:
            report.warn(
                f"what {few_of(failed)} would deploy could not be built, so "
                f"{option_name('only')} found nothing there, and neither did a look-up"
            )
        return {at: outcome for at, outcome in outcomes.items() if at in kept}
