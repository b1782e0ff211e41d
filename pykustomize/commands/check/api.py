"""The library's `check`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any, Unpack

from pykustomize.base.option_kinds import as_items, checked_choice, checked_text, checked_texts
from pykustomize.base.parses import ParseCache
from pykustomize.base.reports import Finding, RuleName
from pykustomize.commands.check.builds import Run
from pykustomize.commands.check.examining import conclude, examine
from pykustomize.commands.check.rules import RULES, chosen_rules
from pykustomize.kustomize.batch.roots import roots_in
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, FilePath, checked_options

_Target = FilePath | Mapping[str, Any]


def check(
    *targets: _Target | Iterable[_Target],
    select: Sequence[RuleName] = (),
    ignore: Sequence[RuleName] = (),
    all: bool = False,
    recursive: bool = False,
    **options: Unpack[BuildOptions],
) -> list[Finding]:
    """Build each target, and return the likely mistakes in them.

    Args:
        *targets: Folders, git URLs or mappings, as `build` takes them, or lists of those. The
            default is the working directory.
        select: The names of the only rules to run. The default is all but the hints.
        ignore: The names of rules to leave out.
        all: Run the hints too: rules that find what is often meant.
        recursive: Check the roots below each folder, as `Builder.build_all` finds them.
        **options: The keywords of `build`. With `follow`, each target is a cluster of its own, and
            `keep_going` checks what is left of it when followed objects fail.

    Returns:
        The findings, each once, by file and line.

    Raises:
        BuildError: A build failed, or there is no such rule.
        TypeError: There is no such keyword.

    Example:
        >>> pykustomize.check("overlay", enable_helm=True)
        []
    """
    rules = chosen_rules(_rule_names("select", select), _rule_names("ignore", ignore), all)
    listed = [target for given in targets or [os.curdir] for target in as_items(given)]
    parses = ParseCache(serves_many_builds=True)
    with closing(Session.start(checked_options(options), parses)) as session:
        folders = [checked_text("a target", t) for t in listed if not isinstance(t, Mapping)]
        examined = [
            examine(rules, session, r.target, r.name) for r in roots_in(session, folders, recursive)
        ]
        examined += (
            examine(rules, session, target, f"<kustomization {number}>")
            for number, target in enumerate(listed, 1)
            if isinstance(target, Mapping)
        )
    return conclude(rules, Run(examined, not (recursive or options.get("follow"))))


def _rule_names(keyword: str, given: object) -> list[str]:
    return [checked_choice(keyword, name, list(RULES)) for name in checked_texts(keyword, given)]
