"""`configMapGenerator` and `secretGenerator`."""

import posixpath
from collections.abc import Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.errors import DownloadError, InputError
from pykustomize.kube.fields import Tree, set_string, set_strings
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators.base import BEHAVIORS, Generator
from pykustomize.sources.loader import Loader
from pykustomize.sources.urls import is_http_url

_BASE64_WIDTH = 70
_LITERALS = "a value itself goes under literals"


class GeneratorOptions(Record):
    labels: dict[str, str]
    annotations: dict[str, str]
    disable_name_suffix_hash: bool
    immutable: bool

    def over(self, general: "GeneratorOptions") -> "GeneratorOptions":
        return GeneratorOptions(
            self.place,
            labels=general.labels | self.labels,
            annotations=general.annotations | self.annotations,
            disable_name_suffix_hash=general.disable_name_suffix_hash
            or self.disable_name_suffix_hash,
            immutable=general.immutable or self.immutable,
        )


class ConfigMapGenerator(Generator):
    name: str
    namespace: str
    behavior: str
    literals: list[str]
    files: list[str]
    envs: list[str]
    env: str
    options: GeneratorOptions

    def generate(self, context: Context) -> list[Resource]:
        if not self.name:
            raise self.place.error("the generator needs a name")
        if self.behavior not in ("", *BEHAVIORS):
            context.report.warn(
                f'{self.place}: ignored the behavior "{self.behavior}", '
                f"which is not one of {', '.join(BEHAVIORS)}"
            )
        data: dict[str, bytes] = {}
        for key, value, _ in self.pairs(context):
            if key in data:
                # A line of an env file that has no `=` is all key, and may be a secret.
                what = f'the key "{yaml.shown_key(key)}"' if value else "a key with no value"
                raise self.place.error(f"{self.name} is given {what} twice")
            context.growth.spend(len(value))
            data[key] = value
        body = {"apiVersion": "v1", "metadata": self._metadata()} | self._content(data)
        if self.options.immutable:
            body["immutable"] = True
        resource = Resource(body, self.place)
        resource.lineage.behavior = self.behavior
        resource.lineage.needs_hash = not self.options.disable_name_suffix_hash
        return [resource]

    def _metadata(self) -> Tree:
        metadata: Tree = {}
        set_string(metadata, "name", self.name)
        if self.namespace:
            set_string(metadata, "namespace", self.namespace)
        set_strings(metadata, "labels", self.options.labels)
        set_strings(metadata, "annotations", self.options.annotations)
        return metadata

    def _content(self, data: dict[str, bytes]) -> Tree:
        content: dict[str, Any] = {"kind": "ConfigMap"}
        for key, value in data.items():
            try:
                field, text = "data", value.decode()
            except UnicodeDecodeError:
                field, text = "binaryData", _base64(value)
            _set_data(content.setdefault(field, {}), key, text)
        return content

    def pairs(self, context: Context) -> Iterator[tuple[str, bytes, Place]]:
        """Yield each key with its value, and where that is written."""
        loader = context.loader
        envs = [(path, self.place.child("envs", number)) for number, path in enumerate(self.envs)]
        for path, place in [*envs, (self.env, self.place.child("env"))] if self.env else envs:
            from pykustomize.kustomize.generators.env_files import env_pairs

            with place:
                content, file = loader.read_bytes(path), loader.display(path)
                yield from env_pairs(content, file, place, self.name, context.report)
        for number, literal in enumerate(self.literals):
            place = self.place.child("literals", number)
            with place:
                yield *_literal_pair(literal), place
        for number, source in enumerate(self.files):
            place = self.place.child("files", number)
            with place:
                key, value = _file_pair(source, loader)
            yield key, value, Place(loader.display(source.rpartition("=")[2])) if value else place


class SecretGenerator(ConfigMapGenerator):
    type: str

    def _content(self, data: dict[str, bytes]) -> Tree:
        encoded: Tree = {}
        for key, value in data.items():
            _set_data(encoded, key, _base64(value))
        return {"kind": "Secret", "type": self.type or "Opaque", "data": encoded}


def _set_data(data: Tree, key: str, text: str) -> None:
    if "\n" in text:
        data[key] = yaml.Quoted(text)
    else:
        set_string(data, key, text)


def _base64(value: bytes) -> str:
    import binascii

    text = binascii.b2a_base64(value, newline=False).decode()
    if len(text) < _BASE64_WIDTH:
        return text
    return "".join(text[i : i + _BASE64_WIDTH] + "\n" for i in range(0, len(text), _BASE64_WIDTH))


def _literal_pair(literal: str) -> tuple[str, bytes]:
    key, equals, value = literal.partition("=")
    if not (key and equals):
        raise InputError("a literal must have the form KEY=VALUE")
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    return key, value.encode(errors="replace")


def _file_pair(source: str, loader: Loader) -> tuple[str, bytes]:
    """No message shows what follows `=`, since the entry may be a literal in the wrong list."""
    key, equals, path = source.partition("=")
    if not equals:
        return posixpath.basename(source), loader.read_bytes(source)
    if not key or not path or "=" in path:
        raise InputError(
            f"a file must have the form PATH or KEY=PATH, with no other =; {_LITERALS}"
        )
    if not (is_http_url(path) or loader.is_file(path)):
        raise InputError(f"no file has the path after {yaml.shown_key(key)}=; {_LITERALS}")
    try:
        return key, loader.read_bytes(path)
    except DownloadError as error:
        cause = error.message.replace(loader.display(path), "the URL after =")
        raise DownloadError(f"{cause}; {_LITERALS}") from None
