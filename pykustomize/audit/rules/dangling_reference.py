"""`dangling-reference`."""

from pykustomize.audit.rule import Rule


class DanglingReference(Rule):
    name = "dangling-reference"
    summary = "A reference keeps a name that the build changed, or left out"
