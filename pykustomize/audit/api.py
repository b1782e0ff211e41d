"""The library's `check`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any, Unpack

from pykustomize.engine.session import Session
from pykustomize.option_kinds import as_items, checked_choice, checked_text, checked_texts
from pykustomize.options import BuildOptions, Path, checked_options
from pykustomize.parses import ParseCache
from pykustomize.reports import Finding

_Target = Path | Mapping[str, Any]


def check(
    *targets: _Target | Iterable[_Target],
    ignore: Sequence[str] = (),
    recursive: bool = False,
    **options: Unpack[BuildOptions],
) -> list[Finding]:
    """Build each target, and return the likely mistakes in them.

    Args:
        *targets: Folders, git URLs or mappings, as `build` takes them, or lists of those. The
            default is the working directory.
        ignore: The names of rules to leave out.
        recursive: Check the roots below each folder, as `Builder.build_all` finds them.
        **options: The keywords of `build`.

    Raises:
        BuildError: A build failed.
        TypeError: There is no such keyword.

    Example:
        >>> pykustomize.check("overlay", enable_helm=True)
        []
    """
    from pykustomize.audit.findings import RULES, conclude, examine
    from pykustomize.batch.roots import roots_in

    ignored = [checked_choice("ignore", rule, RULES) for rule in checked_texts("ignore", ignore)]
    listed = [target for given in targets or [os.curdir] for target in as_items(given)]
    parses = ParseCache(serves_many_builds=True)
    with closing(Session.start(checked_options(options), parses)) as session:
        folders = [checked_text("a target", t) for t in listed if not isinstance(t, Mapping)]
        examined = [
            examine(session, r.target, r.name) for r in roots_in(session, folders, recursive)
        ]
        examined += (
            examine(session, target, f"<kustomization {number}>")
            for number, target in enumerate(listed, 1)
            if isinstance(target, Mapping)
        )
    return [finding for finding in conclude(examined, recursive) if finding.rule not in ignored]
