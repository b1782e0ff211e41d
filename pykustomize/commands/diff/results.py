"""What `diff` returns."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

ChangeKind = Literal["added", "removed", "changed"]
Location = tuple[str | None, int | None]
EffectName = Literal["deletes-data", "refused", "recreated", "orphaned", "moved", "restarts"]
EFFECTS = get_args(EffectName)
"""The worst comes first."""
GRAVE_EFFECTS = EFFECTS[:3]


class FieldChange(NamedTuple):
    """One field that differs. For an object that came or went, it is the whole object.

    Attributes:
        field: Its path, as in replacements: `spec.containers.[name=web].image`. It is empty for
            a whole object.
        old: Its value before, or None if it was added. A secret is the text `(hidden)`.
        new: Its value now, or None if it was removed.
        file: The file that now sets it, from the working folder and with `/`. For a removed field
            it is the one that removes it, or that sets what held it. None if there is no file.
        line: The line in that file, or None.
        change: What happened to it. If a list's items were only "reordered", `old` and `new` list
            their names.
    """

    field: str
    old: Any
    new: Any
    file: str | None
    line: int | None
    change: ChangeKind | Literal["reordered"]


class Effect(NamedTuple):
    """One thing that applying a change does to the cluster.

    Attributes:
        effect: Which of the effects it is.
        field: The path of the field that causes it. It is empty for a whole object.
        message: What happens, and why. It holds no value of a field.
        file: The file that causes it or, for a removed object, that held it. It may be None.
        line: The line in that file, or None.
        advice: What to do instead. It may be empty.
    """

    effect: EffectName
    field: str
    message: str
    file: str | None = None
    line: int | None = None
    advice: str = ""


class Move(NamedTuple):
    """Where an added object was before.

    Attributes:
        folder: The root of the change that removes it.
        owner: The owner of that change, or None.
        fields: The fields that differ between its two forms.
    """

    folder: str
    owner: str | None
    fields: tuple[FieldChange, ...]


class Change(NamedTuple):
    """One object that differs.

    Attributes:
        folder: The root that builds it. Of two folders, it is the second, unless the root is gone.
        object: Its kind, namespace and name, such as `Deployment prod/web`.
        change: What happened to it.
        fields: The fields that differ. There are none if only its effects count.
        owner: With `follow`, the object that deploys it, such as `Kustomization flux-system/apps`.
            It is None for the root's own objects.
        effects: What applying it does, the worst first.
        moved_from: For an added object that another change removes, where that is. Otherwise None.
    """

    folder: str
    object: str
    change: ChangeKind
    fields: tuple[FieldChange, ...]
    owner: str | None = None
    effects: tuple[Effect, ...] = ()
    moved_from: Move | None = None


class VersionChange(NamedTuple):
    """An image or a chart that came, went or has another version.

    Attributes:
        old: The image, or the chart's name and version, as it was. None if it is new.
        new: The same as it is now, or None if it is gone.
    """

    old: str | None
    new: str | None


class Failure(NamedTuple):
    """A root, or an object that it follows, that could not be compared.

    Attributes:
        folder: The root.
        message: Why, starting with the commit if the cause lies in one.
        file: The file that is at fault, or None.
        line: The line in that file, or None.
    """

    folder: str
    message: str
    file: str | None
    line: int | None


class Diff(NamedTuple):
    """All that differs between two sides.

    Attributes:
        changes: The objects that differ, by root and in the order of the build.
        failures: With `keep_going`, what could not be compared.
        images: The images that changed, each once.
        charts: The charts that changed, each once.
        ignored: How many changes of fields were left out by `ignore_fields` and `ignore_labels`.
        warnings: What the builds of the new side warned of.
        patch: If it was asked for, the text of `--format patch`. None otherwise.
        unread: The changed manifests, kustomizations, templates and values that no build read.
        left_out: The followed objects that `skip` and `only` left out.
    """

    changes: list[Change]
    failures: list[Failure]
    images: list[VersionChange]
    charts: list[VersionChange]
    ignored: int
    warnings: list[str]
    patch: str | None = None
    unread: Sequence[str] = ()
    left_out: Sequence[str] = ()

    def to_text(self, colour: bool = False) -> str:
        """Return the changes as the command prints them, with a terminal's colours or without."""
        from pykustomize.commands.diff.text import as_text

        return as_text(self, colour)

    def to_markdown(self) -> str:
        """Return a comment for a pull request, of at most 65,000 characters."""
        from pykustomize.commands.diff.markdown import as_markdown

        return as_markdown(self)
