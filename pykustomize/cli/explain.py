"""`pykustomize explain`."""

from __future__ import annotations

from pykustomize.cli.arguments import Arguments, Command, Flag
from pykustomize.cli.build_flags import command_flags, run_of
from pykustomize.cli.printing import print_failures, print_json, print_output, print_remarks
from pykustomize.commands.explain import formats
from pykustomize.commands.explain.answers import Question, Recording, explain
from pykustomize.errors import InputError


def _run(given: Arguments) -> int:
    folder, *words = given.operands
    words = given.texts("values")[-1:] + words
    if len(words) not in (1, 2):
        raise InputError("after DIR, give KIND/NAME [FIELD] or --values RELEASE [KEY]")
    subject, field = [*words, ""][:2]
    with run_of("explain", given) as run:
        question = Question(
            subject, field, bool(given.texts("values")), run.keywords["show_secrets"]
        )
        fields = explain(run, Recording.of(run.session, folder), question)
    print_remarks(run)
    histories = [history for _, history in fields]
    if run.keywords["format"] == "json":
        print_json(formats.as_json(histories))
    else:
        print_output(formats.as_steps(histories) if field else formats.as_blame(fields))
    print_failures(run)
    return 1 if run.failures else 0


COMMAND = Command(
    "Print each step that changed a field, with its file and line.\n"
    "OBJECT is KIND/NAME, or as check and diff print it. FIELD is a path such as\n"
    "spec.containers.[name=web].image. With none, print the object with each field's last step.",
    _run,
    [
        Flag("values", "RELEASE", "explain a release's merged values, or the key that follows"),
        *command_flags("explain"),
    ],
    "DIR OBJECT [FIELD]",
    range(1, 4),
    example="prod Deployment/web spec.replicas\n--enable-helm prod --values shop image.tag",
)
