"""`pykustomize build`."""

from __future__ import annotations

from typing import Any

from pykustomize.api import build
from pykustomize.cli.build_flags import add_build_flags, parse, parse_usual
from pykustomize.cli.printing import print_output, print_warnings


def run(arguments: list[str]) -> int:
    keywords = parse_usual(arguments) or _parse(arguments)
    result = build(**keywords)
    text = "" if keywords.get("output") else result.to_yaml()
    print_warnings(result.warnings)
    print_output(text)
    return 0


def _parse(arguments: list[str]) -> dict[str, Any]:
    from pykustomize.cli.parsing import new_parser

    parser = new_parser(
        "pykustomize build",
        "Print the resources of a kustomization.",
        "pykustomize build --enable-helm overlays/prod",
    )
    parser.add_argument("target", metavar="DIR", nargs="?", default=".", help="a folder or git URL")
    parser.add_argument("-o", "--output", metavar="PATH", help="write to a file, or into a folder")
    add_build_flags(parser)
    return parse(parser, arguments)
