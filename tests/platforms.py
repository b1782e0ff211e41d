"""Skips, each with its reason, for what a system lacks."""

import os
import shutil
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and "WINEPREFIX" in os.environ


def not_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


needs_process_pools = pytest.mark.skipif(IS_WINE, reason="any ProcessPoolExecutor hangs under wine")


def require_git():
    if shutil.which("git") is None:
        pytest.skip("git is not on PATH")


def link_or_skip(target, link, *arguments, make_link=os.symlink, **options):
    """Stands in for os.symlink. Windows allows it to some users only, and wine only pretends."""
    try:
        make_link(target, link, *arguments, **options)
    finally:
        # pytest tries to give each temporary folder a link, NAMEcurrent, and can do without.
        if not os.path.islink(link) and not str(link).endswith("current"):
            pytest.skip("symbolic links cannot be made here")
