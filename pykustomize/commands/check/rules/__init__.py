"""The rules of `check`, in the order of the manual."""

from collections.abc import Collection

from pykustomize.base.reports import Rule
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.rules.broken_link import BrokenLink
from pykustomize.commands.check.rules.changed_order import ChangedOrder
from pykustomize.commands.check.rules.dangling_reference import DanglingReference
from pykustomize.commands.check.rules.lost_values import AlteredValue, IneffectiveNull
from pykustomize.commands.check.rules.missing_crd import MissingCrd
from pykustomize.commands.check.rules.overreach import Overreach
from pykustomize.commands.check.rules.refused_object import RefusedObject
from pykustomize.commands.check.rules.shared_object import SharedObject
from pykustomize.commands.check.rules.unlisted_file import UnlistedFile
from pykustomize.commands.check.rules.unstable_output import UnstableOutput
from pykustomize.commands.check.rules.unused_image import UnusedImage
from pykustomize.commands.check.rules.unused_patch import UnusedPatch
from pykustomize.commands.check.rules.unused_value import UnusedValue
from pykustomize.commands.check.rules.wrong_namespace import WrongNamespace
from pykustomize.gitops.rules import UNSET_VARIABLE
from pykustomize.kustomize import rules as of_builds

BUILD_FAILED = Rule(
    "build-failed",
    "A root or a followed object failed, and the check went past it",
    """
    With `--keep-going`, each failure is a finding, since what was not built was not checked.
    Nothing silences it.
    """,
)
# A finder stands for its rules. A rule that stands alone is reported by a step of the build.
_LISTED: tuple[type[Finder] | Rule, ...] = (
    BUILD_FAILED,
    RefusedObject,
    of_builds.IGNORED_PATCH,
    of_builds.LOST_FIELDS,
    ChangedOrder,
    Overreach,
    UnusedPatch,
    UnusedImage,
    of_builds.SPLIT_RELEASE,
    DanglingReference,
    BrokenLink,
    WrongNamespace,
    SharedObject,
    UnusedValue,
    AlteredValue,
    IneffectiveNull,
    of_builds.FLOAT_TEXT,
    of_builds.IGNORED_VERSION,
    of_builds.ENV_FILE_TEXT,
    UNSET_VARIABLE,
    UnstableOutput,
    MissingCrd,
    UnlistedFile,
)
RULES = {
    rule.name: rule
    for each in _LISTED
    for rule in ([each] if isinstance(each, Rule) else each.rules)
}


def finders_of(rules: Collection[Rule]) -> list[type[Finder]]:
    finders = (each for each in _LISTED if not isinstance(each, Rule))
    return [each for each in finders if any(rule in rules for rule in each.rules)]
