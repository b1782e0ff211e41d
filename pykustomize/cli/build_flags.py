"""The flags that `build`, `releases` and `check` share. Each is a keyword of the library."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

from pykustomize.cli.printing import print_note
from pykustomize.options import LOAD_RESTRICTORS, NAMESPACE_POLICIES, ORDERS

if TYPE_CHECKING:
    from argparse import ArgumentParser

_SWITCHES = {
    "--enable-helm": "render Helm charts",
    "--helm-debug": "say how each chart is rendered",
    "--enable-alpha-plugins": "allow KRM functions; implies --enable-helm",
    "--enable-exec": "let KRM functions run programs; only for trees that you trust",
    "--offline": "use the cache, and never the network",
    "--plain-http": "reach OCI registries without TLS",
    "--enable-managedby-label": "",
}
# These are about container functions or Go itself, so a build that succeeds is the same without.
_UNUSED_SWITCHES = ("--as-current-user", "--network", "--stack-trace")
_UNUSED_OPTIONS = ("--mount", "--network-name")


def add_build_flags(parser: ArgumentParser) -> None:
    from argparse import SUPPRESS

    def add(*names: str, **details: Any) -> None:
        parser.add_argument(*names, default=SUPPRESS, **details)

    for switch, purpose in _SWITCHES.items():
        add(switch, action="store_true", help=purpose or SUPPRESS)
    add("--namespace", metavar="NS", help="act as if the root kustomization said `namespace: NS`")
    add(
        "--helm-namespace-policy",
        choices=NAMESPACE_POLICIES,
        help="upstream places charts as kustomize 5.8.1 does (default: consistent)",
    )
    add(
        "--load-restrictor",
        choices=LOAD_RESTRICTORS,
        help="None lets a kustomization read files outside its folder (default: RootOnly)",
    )
    add("--helm-kube-version", metavar="VERSION", help="the Kubernetes version that charts see")
    add("--helm-api-versions", metavar="API", action="append", help="one more API that charts see")
    add("--helm-command", metavar="PATH", help="accepted, but not used")
    add("-e", "--env", metavar="NAME=VALUE", action="append", help="a variable for KRM functions")
    add("--cache-dir", metavar="DIR", help="where downloads are kept")
    add("--reorder", choices=ORDERS, help=SUPPRESS)
    for switch in _UNUSED_SWITCHES:
        add(switch, dest="unused", action="store_true", help=SUPPRESS)
    for option in _UNUSED_OPTIONS:
        add(option, dest="unused", help=SUPPRESS)


def parse(parser: ArgumentParser, arguments: list[str], intermixed: bool = False) -> dict[str, Any]:
    """Return the flags that were given, as keywords."""
    from pykustomize.cli.parsing import without_booleans

    plain = without_booleans(arguments, (*_SWITCHES, *_UNUSED_SWITCHES))
    # Only `check` takes several folders, and allowing flags between them takes time.
    keywords = vars((parser.parse_intermixed_args if intermixed else parser.parse_args)(plain))
    keywords.pop("unused", None)
    return _with_surroundings(keywords)


def parse_usual(arguments: list[str]) -> dict[str, Any] | None:
    """Read a folder, switches and the load restrictor, or return None for anything more.

    Setting up argparse would take a tenth of the time of a small build.
    """
    keywords: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        if word in _SWITCHES:
            keywords[word[2:].replace("-", "_")] = True
        elif flag == "--load-restrictor":
            keywords["load_restrictor"] = value if equals else next(words, "")
            if keywords["load_restrictor"] not in LOAD_RESTRICTORS:
                return None
        elif word.startswith("-") or "target" in keywords:
            return None
        else:
            keywords["target"] = word
    return _with_surroundings(keywords)


def _with_surroundings(keywords: dict[str, Any]) -> dict[str, Any]:
    if os.environ.get("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL") == "on":
        keywords["enable_managedby_label"] = True
    if sys.stderr and sys.stderr.isatty():
        keywords["progress"] = print_note
    return keywords
