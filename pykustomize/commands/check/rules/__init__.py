"""The rules of `check`, a file for each."""

from collections.abc import Collection

from pykustomize.commands.check.rule import Rule
from pykustomize.commands.check.rules.broken_object import BrokenObject
from pykustomize.commands.check.rules.changed_order import ChangedOrder
from pykustomize.commands.check.rules.dangling_reference import DanglingReference
from pykustomize.commands.check.rules.env_file_text import EnvFileText
from pykustomize.commands.check.rules.float_text import FloatText
from pykustomize.commands.check.rules.ignored_patch import IgnoredPatch
from pykustomize.commands.check.rules.ignored_version import IgnoredVersion
from pykustomize.commands.check.rules.ineffective_null import IneffectiveNull
from pykustomize.commands.check.rules.lost_fields import LostFields
from pykustomize.commands.check.rules.missing_crd import MissingCrd
from pykustomize.commands.check.rules.overreach import Overreach
from pykustomize.commands.check.rules.shared_object import SharedObject
from pykustomize.commands.check.rules.split_release import SplitRelease
from pykustomize.commands.check.rules.unlisted_file import UnlistedFile
from pykustomize.commands.check.rules.unstable_output import UnstableOutput
from pykustomize.commands.check.rules.unused_image import UnusedImage
from pykustomize.commands.check.rules.unused_patch import UnusedPatch
from pykustomize.commands.check.rules.unused_value import UnusedValue
from pykustomize.commands.check.rules.wrong_namespace import WrongNamespace

_IN_ORDER: tuple[type[Rule], ...] = (
    IgnoredPatch,
    LostFields,
    ChangedOrder,
    BrokenObject,
    Overreach,
    UnusedPatch,
    UnusedImage,
    SplitRelease,
    DanglingReference,
    WrongNamespace,
    SharedObject,
    UnusedValue,
    IneffectiveNull,
    FloatText,
    IgnoredVersion,
    EnvFileText,
    UnstableOutput,
    MissingCrd,
    UnlistedFile,
)
RULES: dict[str, type[Rule]] = {rule.name: rule for rule in _IN_ORDER}


def chosen_rules(
    selected: Collection[str], ignored: Collection[str], with_hints: bool
) -> list[type[Rule]]:
    """With no rule selected, all are taken. A hint that is selected needs no `with_hints`."""
    return [
        rule
        for name, rule in RULES.items()
        if (name in selected if selected else with_hints or not rule.is_hint)
        and name not in ignored
    ]
