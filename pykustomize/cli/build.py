"""`pykustomize build`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pykustomize.cli.arguments import ANY_NUMBER, Arguments, Command
from pykustomize.cli.build_flags import command_flags, run_of
from pykustomize.cli.printing import print_failures, print_output, print_remarks
from pykustomize.commands import building
from pykustomize.commands.running import Run
from pykustomize.kube.resource import to_yaml

if TYPE_CHECKING:
    from pykustomize.commands.output import RootFiles
    from pykustomize.kustomize.batch.roots import Root
    from pykustomize.kustomize.session import Session


def _run(given: Arguments) -> int:
    with run_of("build", given) as run:
        target, *others = run.keywords["targets"] or ["."]
        if others or run.keywords["recursive"]:
            text = _build_many(run)
        else:
            built = building.build(run.session, target)
            building.write_if_asked(built, target, run.options)
            run.note(building.Remarks.of(built))
            text = "" if run.options["output"] else to_yaml(built.resources)
    print_remarks(run)
    print_output(text)
    print_failures(run)
    return 1 if run.failures else 0


def _build_many(run: Run) -> str:
    from pykustomize.kustomize.output import joined

    roots = run.roots()
    work: Any = _build_files if run.options["output"] else _build_text
    done: list[tuple[Root, Any]] = run.on_each(roots, work)
    if run.failures and not run.options["keep_going"]:
        return ""
    if not run.options["output"]:
        return joined({root.name: text for root, text in done})
    from pykustomize.commands.output import write_roots

    write_roots(run, roots, dict(done))
    return ""


def _build_text(session: Session, root: Root) -> tuple[str, building.Remarks]:
    from pykustomize.kustomize.batch.writer import ROOTS_WRITER

    built = building.build(session, root.target)
    return to_yaml(built.resources, ROOTS_WRITER), building.Remarks.of(built)


def _build_files(session: Session, root: Root) -> tuple[RootFiles, building.Remarks]:
    from pykustomize.commands.output import RootFiles
    from pykustomize.kustomize.batch.writer import ROOTS_WRITER

    built = building.build(session, root.target)
    return RootFiles.of(built, ROOTS_WRITER), building.Remarks.of(built)


COMMAND = Command(
    "Print the resources of a kustomization, or of many.",
    _run,
    command_flags("build"),
    "[DIR...]",
    ANY_NUMBER,
    example="--enable-helm overlays/prod\n--enable-helm --recursive -o rendered clusters",
)
