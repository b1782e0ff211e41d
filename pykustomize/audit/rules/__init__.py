"""The rules of `check`, a file for each."""

from collections.abc import Collection

from pykustomize.audit.rule import Rule
from pykustomize.audit.rules.broken_object import BrokenObject
from pykustomize.audit.rules.changed_order import ChangedOrder
from pykustomize.audit.rules.dangling_reference import DanglingReference
from pykustomize.audit.rules.env_file_text import EnvFileText
from pykustomize.audit.rules.float_text import FloatText
from pykustomize.audit.rules.ignored_patch import IgnoredPatch
from pykustomize.audit.rules.ignored_version import IgnoredVersion
from pykustomize.audit.rules.ineffective_null import IneffectiveNull
from pykustomize.audit.rules.lost_fields import LostFields
from pykustomize.audit.rules.missing_crd import MissingCrd
from pykustomize.audit.rules.overreach import Overreach
from pykustomize.audit.rules.shared_object import SharedObject
from pykustomize.audit.rules.split_release import SplitRelease
from pykustomize.audit.rules.unlisted_file import UnlistedFile
from pykustomize.audit.rules.unstable_output import UnstableOutput
from pykustomize.audit.rules.unused_image import UnusedImage
from pykustomize.audit.rules.unused_patch import UnusedPatch
from pykustomize.audit.rules.unused_value import UnusedValue
from pykustomize.audit.rules.wrong_namespace import WrongNamespace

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
