"""Joins what each followed object came to into one build."""

import copy
from collections.abc import Hashable, Iterable, Iterator, Mapping

from pykustomize.base.reports import Report, joined_warnings
from pykustomize.errors import BuildError, DownloadError, ResourceError
from pykustomize.gitops.adapters import warn_of_lookalikes
from pykustomize.gitops.attempts import Outcome
from pykustomize.gitops.inventory import Address, Entry, Inventory, is_made_if_missing, say_the_same
from pykustomize.gitops.namespaces import is_joined_with
from pykustomize.history.masking import TextSearch, data_of_secrets, search_for_copies
from pykustomize.kube.resource import Resource
from pykustomize.kube.resource_set import is_created_namespace
from pykustomize.kustomize.context import RenderedRelease
from pykustomize.kustomize.run import Built, Part


def joined(
    start: Built,
    outcomes: Mapping[Address, Outcome],
    kept: Mapping[Address, Outcome],
    inventory: Inventory,
    failed: list[Address],
) -> Built:
    """An object of the target that a bootstrap applies again stays in its place, as applied."""
    succeeded = {at: outcome for at, outcome in kept.items() if not outcome.failure}
    parts = [_part(address, kept, inventory) for address in succeeded]
    own = (inventory.applied_again.get(each, each) for each in start.resources)
    resources = dict.fromkeys([*own, *(each for part in parts for each in part.resources)])
    for following, _, _ in succeeded.values():
        for report in (following.report, *following.build_reports):
            _add_report(start.report, report)
    _warn_of_rivals(parts, kept, inventory, start.report)
    warn_of_lookalikes(resources, start.report)
    followings = [outcome.following for outcome in outcomes.values()]
    failures = list(_failures((inventory[at].resource, outcomes[at]) for at in failed))
    found = [each for one in followings for each in one.lookups.found]
    secrets = search_for_copies(data_of_secrets(found), (each.id for each in found))
    _hide(secrets, start.report, failures)
    return Built(
        list(resources),
        start.report,
        _releases(start, parts, inventory),
        start.matched_arguments.union(*(each.stand_ins_used for each in followings)),
        parts,
        failures,
    )


def _failures(failed: Iterable[tuple[Resource, Outcome]]) -> Iterator[BuildError]:
    """Yield one error for each cause. It names the objects, and their warnings may explain it."""
    by_cause: dict[Hashable, list[tuple[Resource, Report, BuildError]]] = {}
    for owner, (following, _, error) in failed:
        if error:
            by_cause.setdefault(_cause(error, owner), []).append((owner, following.report, error))
    for sharers in by_cause.values():
        owners, reports, errors = zip(*sharers, strict=True)
        failure = copy.copy(errors[0])
        failure.message = f"{owners[0].id}: {failure.message}"
        if others := dict.fromkeys(str(each.id) for each in owners if each.id != owners[0].id):
            failure.message += f"\nThe same stops {', '.join(others)}."
        warnings = joined_warnings(each for report in reports for each in report.warnings)
        notes = (f"Warning: {each}" for each in warnings)
        failure.__notes__ = [*getattr(failure, "__notes__", ()), *notes]
        yield failure


def _cause(error: BuildError, owner: Resource) -> Hashable:
    """A source that cannot be had is one cause, though each object names it in its own file."""
    is_about_another = isinstance(error, ResourceError | DownloadError)
    if is_about_another and error.file == owner.place.file:
        return error.message
    return error.message, error.file, error.line


def _part(address: Address, kept: Mapping[Address, Outcome], inventory: Inventory) -> Part:
    following, deployment, _ = kept[address]
    cluster = deployment.cluster or address.cluster

    def is_needed(created: Resource) -> bool:
        """A Namespace that the object would create is left out if the cluster gets it anyway."""
        counting = inventory[Address.of(created, cluster)]
        if counting.resource is created:
            return True
        if is_made_if_missing(created):
            return False
        is_shown = counting.maker is None or counting.maker in kept
        return not (is_shown and is_joined_with(counting.resource, created))

    resources = [r for r in deployment.resources if not is_created_namespace(r) or is_needed(r)]
    return Part(inventory[address].resource, resources, cluster, following.rendered)


def _releases(start: Built, parts: list[Part], inventory: Inventory) -> list[RenderedRelease]:
    """A release of the target that a bootstrap renders again counts once."""
    applied = set(inventory.applied_again.values())
    bootstraps = (part for part in parts if not applied.isdisjoint(part.resources))
    again = {(each.name, each.place.file) for part in bootstraps for each in part.rendered}
    own = [each for each in start.rendered if (each.name, each.place.file) not in again]
    return own + [each for part in parts for each in part.rendered]


def _warn_of_rivals(
    parts: list[Part], outcomes: Mapping[Address, Outcome], inventory: Inventory, report: Report
) -> None:
    """Two Kustomizations may each deploy a HelmRelease of one name, say, with other values."""
    for part in parts:
        for resource in part.resources:
            address = Address.of(resource, part.cluster)
            if address in outcomes and not say_the_same([inventory[address]], [Entry(resource)]):
                report.warn(
                    f"{resource.place}: {part.owner.id} deploys another form of {resource.id} "
                    f"than the one that is followed, from {inventory[address].resource.place}"
                )


def _add_report(report: Report, more: Report) -> None:
    report.warnings |= more.warnings
    report.debug_lines += more.debug_lines
    report.mistakes += more.mistakes
    report.used_settings += more.used_settings


def _hide(secrets: TextSearch, report: Report, failures: list[BuildError]) -> None:
    """A variable can put a Secret's value into any field, such as a URL that a message quotes."""
    report.reword_warnings(secrets.hidden_in)
    report.mistakes = [
        each._replace(message=secrets.hidden_in(each.message)) for each in report.mistakes
    ]
    for failure in failures:
        failure.message = secrets.hidden_in(failure.message)
        failure.args = failure.message, failure.file, failure.line
        failure.__notes__ = list(map(secrets.hidden_in, getattr(failure, "__notes__", ())))
