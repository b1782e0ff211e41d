"""What a build reports beside its resources."""

import re
from collections.abc import Callable, Iterable

from pykustomize.base.places import Place
from pykustomize.base.tuples import NamedTuple
from pykustomize.base.wording import few_of
from pykustomize.yaml import KeyPath

_SUBJECTS_SHOWN = 8
_IGNORE_COMMENT = r"#\s*pykustomize:\s*ignore\[([^]]*)\]"


class Rule(NamedTuple):
    """One kind of mistake. Any code can report one, and the manual is made from these."""

    name: str
    summary: str
    manual: str
    """Markdown, indented as a docstring is: what happens and why, an example, and the remedy."""
    is_hint: bool = False
    needs_whole_build: bool = False
    """Whether to leave it out for a Component alone, which lacks the resources that it is for."""
    spares_used_settings: bool = False
    """Whether a setting is no mistake if it has an effect elsewhere. See `Report.used_settings`."""


class Mistake(NamedTuple):
    """A finding as the code that sees it reports it: its line is not yet worked out."""

    rule: Rule
    subject: str
    place: Place
    """What the user must change. For a `FieldPlace`, that is whatever set the field last."""
    message: str
    advice: str
    field: KeyPath | None = None
    """The subject's field, where that is not the path of `place`. A step may be `[name=web]`."""
    unless_read: str = ""
    """It is no mistake if another build of the run reads the file with this real path."""
    is_hint: bool = False
    """Whether this one is often meant, although its rule is no hint."""
    entry: Place | None = None
    """The entry that leads to `place`, where an ignore comment counts too."""

    @property
    def is_silenced(self) -> bool:
        return any(is_ignored(self.rule, each) for each in (self.place, self.entry) if each)

    def as_warning(self) -> str:
        return f"{self.place}: {self.message}; {self.advice} [{self.rule.name}]"


def is_ignored(rule: Rule, place: Place) -> bool:
    """Look for `# pykustomize: ignore[RULE]` on a place's line, or alone on the line above it."""
    whole_file = place
    while whole_file.outer is not None:
        whole_file = whole_file.outer
    if "pykustomize:" not in whole_file.text or (line := place.line) is None:
        return False
    lines = dict(enumerate(re.split(r"\r\n?|\n", whole_file.text), 1))
    above, own = lines.get(line - 1, ""), lines.get(line, "")
    comments = f"{above}\n{own}" if above.lstrip().startswith("#") else own
    return rule.name in " ".join(re.findall(_IGNORE_COMMENT, comments)).replace(",", " ").split()


class Omission(str):
    """A warning about what was not looked at. `check` keeps it in every format, even if quiet."""


class _LikeWarning(str):
    """A warning that a run may have many of. They are said as one: subjects, then `of_many`."""

    subject: str
    of_many: str


def joined_warnings(warnings: Iterable[str]) -> list[str]:
    """Return each warning once, and one for all that are alike, so that they bury no other."""
    said: dict[str, str] = {}
    subjects: dict[str, dict[str, None]] = {}
    for warning in warnings:
        if isinstance(warning, _LikeWarning):
            said.setdefault(warning.of_many, str(warning))
            subjects.setdefault(warning.of_many, {})[warning.subject] = None
        else:
            said[warning] = warning
    for of_many, names in subjects.items():
        if len(names) > 1:
            said[of_many] = f"{few_of(list(names), _SUBJECTS_SHOWN)} {of_many}"
    return list(said.values())


class Report:
    """Collects the warnings and mistakes of one build."""

    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}
        self.debug_lines: list[str] = []
        self.mistakes: list[Mistake] = []
        self.used_settings: list[Place] = []
        """A patch in a shared base is a mistake only if it is used in none of the builds."""

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    def warn_alike(self, message: str, subject: str, of_many: str) -> None:
        """Warn of one of maybe many. Example: `("a is empty", "a", "are empty")`."""
        warning = _LikeWarning(message)
        warning.subject, warning.of_many = subject, of_many
        self.warnings[warning] = None

    def reword_warnings(self, change: Callable[[str], str]) -> None:
        warnings, self.warnings = self.warnings, {}
        for each in warnings:
            if isinstance(each, _LikeWarning):
                self.warn_alike(change(each), change(each.subject), change(each.of_many))
            else:
                self.warn(type(each)(change(each)))

    def add(self, mistake: Mistake, *, warn: bool = False) -> None:
        """Report a mistake to `check`. With `warn`, `build` prints it too."""
        if mistake.is_silenced:
            return
        self.mistakes.append(mistake)
        if warn:
            self.warn(mistake.as_warning())
