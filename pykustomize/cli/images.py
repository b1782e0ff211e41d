"""`pykustomize images`."""

from typing import Any

from pykustomize.base.wording import harmless
from pykustomize.cli.arguments import ANY_NUMBER, Arguments, Command
from pykustomize.cli.build_flags import command_flags, run_of
from pykustomize.cli.printing import print_failures, print_json, print_output, print_remarks
from pykustomize.commands import building
from pykustomize.commands.images import images_in
from pykustomize.kustomize.batch.roots import Root
from pykustomize.kustomize.session import Session


def _run(given: Arguments) -> int:
    with run_of("images", given) as run:
        done = run.on_each(run.roots(), _uses_in)
    print_remarks(run)
    print_failures(run)
    if run.failures and not run.options["keep_going"]:
        return 1
    users: dict[str, list[dict[str, Any]]] = {}
    for root, uses in done:
        for image, name in uses:
            users.setdefault(image, []).append({"object": name, "root": root.name})
    if run.keywords["format"] == "json":
        print_json([{"image": image, "objects": users[image]} for image in sorted(users)])
    else:
        print_output("".join(f"{harmless(image)}\n" for image in sorted(users)))
    return 1 if run.failures else 0


def _uses_in(session: Session, root: Root) -> tuple[list[tuple[str, str]], building.Remarks]:
    built = building.build(session, root.target)
    uses = ((image, str(each.id)) for each in built.resources for image in images_in(each.body))
    return list(dict.fromkeys(uses)), building.Remarks.of(built)


COMMAND = Command(
    "List each image of a build once. JSON has the objects that use it too.",
    _run,
    command_flags("images"),
    "[DIR...]",
    ANY_NUMBER,
    example="--follow clusters/prod",
)
