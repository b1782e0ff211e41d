"""The library's `explain`."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from typing import Any, Unpack

from pykustomize.base.option_kinds import checked_text
from pykustomize.commands.explain.answers import Question, answer
from pykustomize.history.results import FieldHistory
from pykustomize.kustomize.session import Session
from pykustomize.options import BuildOptions, FilePath, checked_options


def explain(
    target: FilePath | Mapping[str, Any],
    name: str,
    field: str | None = None,
    *,
    values: bool = False,
    show_secrets: bool = False,
    **options: Unpack[BuildOptions],
) -> list[FieldHistory]:
    """Build a target, and return the steps that gave the fields of one object their values.

    Args:
        target: A folder, a git URL or a mapping, as `build` takes it.
        name: `KIND/NAME` or `NAMESPACE/KIND/NAME`, with the final name or an earlier one.
        field: A path as in replacements. A mapping or a list stands for each field in it, and the
            default is the whole object.
        values: Explain the merged values of a release. `name` is then `RELEASE` or
            `NAMESPACE/RELEASE`, and `field` is a key.
        show_secrets: Return the data of Secrets, and private keys, in place of `(hidden)`.
        **options: The keywords of `build`.

    Raises:
        BuildError: The build failed, or it has no such object, release or field.
        TypeError: There is no such keyword.

    Example:
        >>> (port,) = pykustomize.explain("overlay", "Service/shop-db", "spec", enable_helm=True)
        >>> port.value, port.steps[0].file
        (5432, 'base/charts/shop/templates/service.yaml')
    """
    path = checked_text("field", field or "")
    question = Question(checked_text("name", name), path, values, show_secrets)
    if not isinstance(target, Mapping):
        target = checked_text("the target", target)
    with closing(Session.start(checked_options(options))) as session:
        return [history for _, history in answer(session, target, question).fields]
