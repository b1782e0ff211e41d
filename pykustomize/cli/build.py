"""`pykustomize build`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pykustomize import yaml
from pykustomize.cli.build_flags import parse, parse_usual, take_options
from pykustomize.cli.printing import print_failures, print_output, print_remarks, print_warnings
from pykustomize.commands import building
from pykustomize.commands.running import Run
from pykustomize.kube.resource import to_yaml
from pykustomize.options import checked_options

if TYPE_CHECKING:
    from argparse import ArgumentParser

    from pykustomize.commands.output import RootFiles
    from pykustomize.kustomize.batch.roots import Root
    from pykustomize.kustomize.session import Session

# The roots of a repository repeat their keys and words, which a writer remembers.
_WRITER = yaml.Writer()


def parser() -> ArgumentParser:
    from pykustomize.cli.many_roots import add_root_flags
    from pykustomize.cli.parsing import new_parser

    parser = new_parser(
        "pykustomize build",
        "Print the resources of a kustomization, or of many.",
        "pykustomize build --enable-helm overlays/prod\n"
        "pykustomize build --enable-helm --recursive -o rendered clusters",
    )
    parser.add_argument("-o", "--output", metavar="PATH", help="write to a file, or into a folder")
    add_root_flags(parser)
    return parser


def run(arguments: list[str]) -> int:
    keywords = parse_usual(arguments)
    if keywords is None:
        keywords = parse(parser(), arguments)
    folders = keywords.get("folders") or ["."]
    if keywords.get("recursive") or len(folders) > 1:
        return _build_many(keywords)
    with Run(checked_options(take_options(keywords))) as run:
        built = building.build(run.session, folders[0])
        building.write_if_asked(built, folders[0], run.options)
        run.note(building.Remarks.of(built))
    text = "" if run.options["output"] else to_yaml(built.resources)
    print_remarks(run, keywords.get("quiet"))
    print_output(text)
    print_failures(run)
    return 1 if run.failures else 0


def _build_many(keywords: dict[str, Any]) -> int:
    from pykustomize.cli.many_roots import run_of
    from pykustomize.kustomize.output import joined

    output = keywords.pop("output")
    work: Any = _build_files if output else _build_text
    with run_of(keywords) as run:
        roots = run.roots_in(keywords["folders"] or ["."], keywords["recursive"])
        done: list[tuple[Root, Any]] = run.on_each(roots, work)
    print_remarks(run, keywords["quiet"])
    print_failures(run)
    if run.failures and not keywords["keep_going"]:
        return 1
    if output:
        from pykustomize.commands.output import write_roots

        options = run.options | {"output": output}
        warnings = write_roots(roots, dict(done), keywords["recursive"], options)
        print_warnings(() if keywords["quiet"] else warnings)
    else:
        print_output(joined({root.name: text for root, text in done}))
    return 1 if run.failures else 0


def _build_text(session: Session, root: Root) -> tuple[str, building.Remarks]:
    built = building.build(session, root.target)
    return to_yaml(built.resources, _WRITER), building.Remarks.of(built)


def _build_files(session: Session, root: Root) -> tuple[RootFiles, building.Remarks]:
    from pykustomize.commands.output import RootFiles

    built = building.build(session, root.target)
    return RootFiles.of(built), building.Remarks.of(built)
