"""`pykustomize explain`."""

from __future__ import annotations

from argparse import ArgumentParser

from pykustomize.cli.build_flags import add_build_flags, parse, take_options
from pykustomize.cli.parsing import new_parser
from pykustomize.cli.printing import print_failures, print_json, print_output, print_remarks
from pykustomize.commands.explain import formats
from pykustomize.commands.explain.answers import Question, Recording, explain
from pykustomize.commands.running import Run
from pykustomize.options import checked_options


def parser() -> ArgumentParser:
    parser = new_parser(
        "pykustomize explain",
        "Print each step that changed a field, with its file and line. With no FIELD, print the\n"
        "object with the last step of each field as a comment.",
        "pykustomize explain overlays/prod Deployment/web spec.replicas\n"
        "pykustomize explain --enable-helm overlays/prod --values shop image.tag",
    )
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument(
        "name",
        metavar="KIND/NAME",
        nargs="?",
        help="or as check and diff print it; an earlier name will do",
    )
    parser.add_argument(
        "field",
        metavar="FIELD",
        nargs="?",
        help="a path as in replacements, such as spec.containers.[name=web].image",
    )
    parser.add_argument(
        "--values",
        metavar="RELEASE",
        help="explain a release's merged values, or the key that follows, and not an object",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--show-secrets", action="store_true", help="print the data of Secrets, and private keys"
    )
    parser.add_argument(
        "-k", "--keep-going", action="store_true", help="with --follow, go past objects that fail"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="print no warnings")
    add_build_flags(parser)
    return parser


def run(arguments: list[str]) -> int:
    own_parser = parser()
    keywords = parse(own_parser, arguments)
    words = [keywords[name] for name in ("values", "name", "field") if keywords[name] is not None]
    if len(words) not in (1, 2):
        own_parser.error("after DIR, give KIND/NAME [FIELD] or --values RELEASE [KEY]")
    subject, field = [*words, ""][:2]
    question = Question(subject, field, keywords["values"] is not None, keywords["show_secrets"])
    with Run(checked_options(take_options(keywords))) as run:
        fields = explain(run, Recording.of(run.session, keywords["folder"]), question)
    print_remarks(run, keywords["quiet"])
    histories = [history for _, history in fields]
    if keywords["format"] == "json":
        print_json(formats.as_json(histories))
    else:
        print_output(formats.as_steps(histories) if field else formats.as_blame(fields))
    print_failures(run)
    return 1 if run.failures else 0
