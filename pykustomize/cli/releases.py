"""`pykustomize releases`."""

from __future__ import annotations

from pykustomize.api import build
from pykustomize.cli.build_flags import add_build_flags, parse
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_json, print_output, print_warnings
from pykustomize.reports import Release


def run(arguments: list[str]) -> int:
    parser = new_parser(
        "pykustomize releases",
        "List the releases in a finished build: its charts, and Flux HelmRelease objects.",
        "pykustomize releases --enable-helm --format json overlays/prod",
    )
    parser.add_argument("target", metavar="DIR", nargs="?", default=".", help="a folder or git URL")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    add_build_flags(parser)
    keywords = parse(parser, arguments)
    as_json = keywords.pop("format") == "json"
    result = build(**keywords)
    print_warnings(result.warnings)
    if as_json:
        print_json(result.releases)
    else:
        print_output(_table(result.releases))
    return 0


def _table(releases: list[Release]) -> str:
    rows = [[name.replace("_", " ").upper() for name in Release._fields]]
    rows += ([cell or "-" for cell in release] for release in releases)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
