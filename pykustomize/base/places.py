"""Spots in files, for messages and findings."""

from pykustomize import yaml
from pykustomize.base.field_paths import spelled
from pykustomize.errors import BuildError, InputError
from pykustomize.yaml import KeyPath


class Place:
    """A spot in a file. Its line is worked out only when a message needs it.

    `path` leads to it from the document at `start_line` of `text`. Where that text is a string in
    the file, as an inline patch is, `outer` is the place of the string.
    """

    __slots__ = ("file", "outer", "path", "start_line", "text")

    def __init__(
        self,
        file: str,
        text: str = "",
        start_line: int = 1,
        path: KeyPath = (),
        outer: "Place | None" = None,
    ) -> None:
        self.file = file
        self.path = path
        self.text = text
        self.start_line = start_line
        self.outer = outer

    def child(self, *steps: str | int) -> "Place":
        return Place(self.file, self.text, self.start_line, self.path + steps, self.outer)

    def within(self, outer: "Place") -> "Place":
        """Return this place, given that its text is the string at `outer`."""
        return Place(outer.file, self.text, self.start_line, self.path, outer)

    @property
    def line(self) -> int | None:
        return self._line_in_file(self._line_in_text())

    def _line_in_text(self) -> int | None:
        if not self.text:
            return None
        if not self.path:
            return self.start_line
        return yaml.locate(self.text, self.path, self.start_line)

    def _line_in_file(self, line: int | None) -> int | None:
        outer = self.outer
        if outer is None:
            return line
        outer_line = outer._line_in_text()
        if outer_line and line:
            outer_line = yaml.locate_inner(outer.text, outer_line, self.text, line)
        return outer._line_in_file(outer_line)

    @property
    def key(self) -> tuple[object, ...]:
        """The same for each place of this spot, and quicker to get than its line."""
        return self.file, self.start_line, self.path, self.outer and self.outer.key

    @property
    def field(self) -> str:
        return spelled(self.path)

    def error(self, message: str, kind: type[BuildError] = InputError) -> BuildError:
        return kind(message, self.file, self.line)

    def __str__(self) -> str:
        line = self.line
        return self.file if line is None else f"{self.file}:{line}"

    def __enter__(self) -> None:
        """In a `with` block, errors that have no place yet get this one."""

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, BuildError) and error.file is None:
            error.file, error.line = self.file, self.line
