"""The text that `helm template` prints."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pykustomize import yaml
from pykustomize.errors import InputError
from pykustomize.go.globs import parse_ignore_pattern
from pykustomize.go.template.values import UNICODE_SPACE
from pykustomize.helm.manifests import Manifest, split_manifests
from pykustomize.helm.release import Rendering


class Printout(NamedTuple):
    text: str
    manifests: list[Manifest]


def with_sources(manifests: Iterable[Manifest]) -> str:
    return "".join(f"---\n# Source: {manifest.name}\n{manifest.text}" for manifest in manifests)


def printout(rendering: Rendering, show_only: Sequence[str] = ()) -> Printout:
    """`show_only` are paths or patterns below the chart's folder, such as `templates/*.yaml`."""
    installed = with_sources(rendering.installed).rstrip(UNICODE_SPACE)
    text = f"{installed}\n{with_sources(rendering.hooks)}"
    if not show_only:
        return Printout(text, rendering.manifests)
    # Helm cuts its own text anew, so of a CRD file only the first document has a source.
    pieces = [
        Manifest(source[1], source[1], piece + "\n", first_line, yaml.CONFIG)
        for first_line, piece in split_manifests(text)
        if (source := re.search("# Source: ([^/]+/.+)", piece))
    ]
    shown = [piece for pattern in show_only for piece in _matching(pattern, pieces)]
    return Printout("".join(f"---\n{piece.text}" for piece in shown), shown)


def _matching(pattern: str, pieces: list[Manifest]) -> list[Manifest]:
    pattern = pattern.replace(os.sep, "/")
    not_found = InputError(f"could not find template {pattern} in chart")
    try:
        glob = parse_ignore_pattern(pattern)
    except ValueError:
        raise not_found from None
    matching = [p for p in pieces if glob.matches(p.name.partition("/")[2], lambda steps: None)]
    if not matching:
        raise not_found
    return matching
