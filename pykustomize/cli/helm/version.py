"""`helm version`."""

from __future__ import annotations

from pykustomize.cli.arguments import Arguments, Command, Flag
from pykustomize.cli.printing import print_output
from pykustomize.go.template import TemplateSet
from pykustomize.helm.capabilities import HelmVersion


def _run(given: Arguments) -> None:
    version = HelmVersion("+pykustomize")
    if template := given.text("template"):
        templates = TemplateSet({})
        templates.parse("--template", template)
        print_output(templates.execute("--template", version))
    elif given.is_on("short"):
        print_output(f"{version.fields()['Version']}\n")
    else:
        fields = ", ".join(f'{name}:"{value}"' for name, value in version.fields().items())
        print_output(f"{version.go_type}{{{fields}}}\n")


COMMAND = Command(
    "Print the version of Helm that is matched.",
    _run,
    (
        Flag("short", help="print only the number"),
        Flag("template", "TEXT", "print this, with {{ .Version }} and the like filled in"),
    ),
    example="--short",
)
