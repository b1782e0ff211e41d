"""`pykustomize create`: start a kustomization in the working directory."""

from pykustomize.cli.arguments import Command, Flag
from pykustomize.commands.edit.changes import create

_FLAGS = (
    Flag("resources", "PATH,...", "files, folders, patterns or URLs to list in resources"),
    Flag("namespace", "NAMESPACE", "set namespace"),
    Flag("nameprefix", "PREFIX", "set namePrefix"),
    Flag("namesuffix", "SUFFIX", "set nameSuffix"),
    Flag("labels", "KEY:VALUE,...", "set commonLabels"),
    Flag("annotations", "KEY:VALUE,...", "set commonAnnotations"),
    Flag("autodetect", help="list the files that hold Kubernetes objects"),
    Flag("recursive", help="with --autodetect, look in subfolders too"),
)

COMMAND = Command(
    "Write a new kustomization.yaml in the working directory.",
    lambda given: create(**given.keywords(_FLAGS)),
    _FLAGS,
    example="--resources ../base --namespace prod\n--autodetect --recursive",
)
