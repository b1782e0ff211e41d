"""What `check` returns."""

from typing import NamedTuple

from pykustomize.base.reports import Mistake


class Finding(NamedTuple):
    """A likely mistake in a build that succeeded.

    Read the fields by name, since later versions may add more.

    Attributes:
        rule: The name of the rule that found it, such as `wrong-namespace`.
        object: The resource, release or patch that it is about.
        field: The path of the field, if it is about one.
        file: The file to change.
        line: The line to change, or None where that is not known.
        message: What happened.
        advice: What to do about it.
        is_hint: Whether it is often meant, and so is reported only on request.
    """

    rule: str
    object: str
    field: str
    file: str
    line: int | None
    message: str
    advice: str
    is_hint: bool = False


def finding_of(mistake: Mistake, field: str = "") -> Finding:
    return Finding(
        rule=mistake.rule.name,
        object=mistake.subject,
        field=field,
        file=mistake.place.file,
        line=mistake.place.line,
        message=mistake.message,
        advice=mistake.advice,
        is_hint=mistake.is_hint or mistake.rule.is_hint,
    )
