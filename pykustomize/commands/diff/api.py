"""The library's `diff`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

from pykustomize.base.option_kinds import checked_text, checked_texts
from pykustomize.commands.diff.comparing import Settings
from pykustomize.commands.diff.ignoring import Ignored
from pykustomize.commands.diff.results import Diff
from pykustomize.commands.diff.running import Request, run_diff
from pykustomize.options import BuildOptions, FilePath, checked_options


def diff(
    *folders: FilePath,
    base: str | None = None,
    head: str | None = None,
    recursive: bool = False,
    ignore_fields: Sequence[str] = (),
    ignore_labels: Sequence[str] = (),
    show_secrets: bool = False,
    patch: bool = False,
    **options: Unpack[BuildOptions],
) -> Diff:
    """Build two folders, or some folders at two commits, and return what differs.

    Both sides get the same random text, keys and time, so those are no change.

    Args:
        *folders: Without `base`, the old and the new folder or git URL. With it, folders of one
            git repository. The default is then the working directory.
        base: A git ref. The old side is its merge base with the new side.
        head: A git ref for the new side. The default is the working tree.
        recursive: Compare the roots below each folder, as `Builder.build_all` finds them.
        ignore_fields: Paths, as in replacements, whose changes are only counted.
        ignore_labels: Keys of labels whose changes are only counted.
        show_secrets: Give the data of Secrets, and private keys, in place of `(hidden)`.
        patch: Also make the `patches` list that turns the old objects into the new.
        **options: The keywords of `build`. With `keep_going`, a root that fails is listed in the
            result's `failures`, and the others are compared.

    Returns:
        The changes, by object and field, with a summary of images and charts.

    Raises:
        BuildError: A build failed, or git does not know a ref.
        TypeError: There is no such keyword.

    Example:
        >>> pykustomize.diff("overlay", "overlay", enable_helm=True).changes
        []
    """
    checked = checked_options(options)
    ignored = Ignored(
        checked_texts("ignore_fields", ignore_fields), checked_texts("ignore_labels", ignore_labels)
    )
    request = Request(
        [checked_text("a folder", folder) for folder in folders],
        None if base is None else checked_text("base", base),
        None if head is None else checked_text("head", head),
        recursive,
        Settings(ignored, show_secrets, patch),
    )
    run = run_diff(request, checked)
    if run.errors and not checked["keep_going"]:
        raise run.errors[0][1]
    return run.diff
