"""What `explain` returns."""

from typing import Any, NamedTuple


class ValueSource(NamedTuple):
    """One of a release's values that a template's line printed.

    Attributes:
        key: Its path from the top chart's values, such as `image.tag`.
        file: The file that gave it, or None where that cannot be known.
        line: The line in that file, or None.
    """

    key: str
    file: str | None
    line: int | None


class Step(NamedTuple):
    """One change to a field.

    Attributes:
        file: The file that made it, from the working folder and with `/`. It is None for what has
            no file, such as an option.
        line: The line in that file, or None.
        by: What made it, such as `resource`, `template`, `patch` or `images`.
        value: The field's value after it. It is None if the step removed the field.
        removed: Whether the step removed the field.
        values: For a template's step, the values that its line printed. None for other steps.
    """

    file: str | None
    line: int | None
    by: str
    value: Any = None
    removed: bool = False
    values: tuple[ValueSource, ...] | None = None


class FieldHistory(NamedTuple):
    """Why one field has its value.

    Attributes:
        field: Its path, as in replacements: `spec.containers.[name=web].image`.
        value: Its value in the build. It is None if the last step removed the field.
        steps: The steps that changed it, oldest first.
    """

    field: str
    value: Any
    steps: tuple[Step, ...]
