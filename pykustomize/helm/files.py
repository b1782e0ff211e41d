"""`.Files`: the files of a chart that are not templates, values or metadata."""

from __future__ import annotations

from binascii import b2a_base64
from collections.abc import Callable

from pykustomize.go.globs import parse_files_pattern
from pykustomize.go.steps import spend
from pykustomize.go.template import EvaluationError, FunctionTable, Map, Strings, from_bytes
from pykustomize.go.template.budget import reserve_items
from pykustomize.helm.functions import to_yaml


class FilesValue(Map):
    __slots__ = ()
    go_type = "engine.files"
    zero = b""
    methods = FunctionTable()

    @methods.define("GetBytes", "string")
    def get_bytes(self, path: str) -> bytes:
        data: bytes = self.get(path, b"")
        return data

    @methods.define("Get", "string")
    def get_text(self, path: str) -> str:
        return from_bytes(self.get_bytes(path))

    @methods.define("Lines", "string")
    def lines(self, path: str) -> Strings:
        if path not in self:
            return Strings()
        if not self[path]:
            raise EvaluationError("%s is empty, and Helm cannot split an empty file", path)
        reserve_items(self[path].count(b"\n"))
        return Strings(self.get_text(path).removesuffix("\n").split("\n"))

    @methods.define("Glob", "string")
    def glob(self, pattern: str) -> FilesValue:
        spend(len(self) + 4 * len(pattern))
        try:
            matches = parse_files_pattern(pattern).matches
        except ValueError:
            # To Helm, a malformed pattern matches everything.
            return FilesValue(self)
        return FilesValue({path: data for path, data in self.items() if matches(path, spend)})

    @methods.define("AsConfig")
    def as_config(self) -> str:
        return self._by_base_name(from_bytes)

    @methods.define("AsSecrets")
    def as_secrets(self) -> str:
        return self._by_base_name(lambda data: b2a_base64(data, newline=False).decode())

    def _by_base_name(self, encode: Callable[[bytes], str]) -> str:
        return to_yaml({path.rpartition("/")[2]: encode(data) for path, data in self.items()})
