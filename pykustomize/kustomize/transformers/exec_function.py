"""KRM exec functions: programs that read a ResourceList and write one."""

from typing import Any

from pykustomize import yaml
from pykustomize.base.records import Record, read_config
from pykustomize.errors import BuildError, NotAllowedError, ResourceError
from pykustomize.kube.documents import Located, read_inline, read_objects
from pykustomize.kube.fields import Tree, set_strings
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.options import option_name
from pykustomize.yaml import text_at

_SPEC_KEYS = ("config.kubernetes.io/function", "config.k8s.io/function")
_CONTAINER_KEY = "config.kubernetes.io/container"
# The KRM function specification has the caller number the items under these keys.
_INDEX_KEYS = ("config.kubernetes.io/index", "internal.config.kubernetes.io/index")
_ID_KEYS = ("config.k8s.io/id", "internal.config.kubernetes.io/id")


class Program(Record):
    path: str
    args: list[str]
    envs: list[str]


class _FunctionSpec(Record):
    exec: Program
    container: Any
    defer_failure: bool


class ExecFunction(Transformer):
    program: Program
    config: Any

    @classmethod
    def configured_by(cls, config: Resource, context: Context) -> "ExecFunction":
        """Return the function of a config that is not builtin, or say why it cannot run."""
        spec = _function_spec(config, context)
        name = f"{config.id.kind} ({config.id.api_version})"
        if spec.container or _CONTAINER_KEY in config.annotations:
            raise config.place.error(f"{name} is a container function; those are not supported")
        if not spec.exec.path:
            raise config.place.error(
                f"{name} is neither builtin nor an exec function; "
                "Go plugins and plugins found by folder are not supported"
            )
        if not (context.options["enable_alpha_plugins"] and context.options["enable_exec"]):
            raise config.place.error(
                f"{name} runs the program {spec.exec.path}, "
                f"which needs {option_name('enable_alpha_plugins')} "
                f"and {option_name('enable_exec')}",
                NotAllowedError,
            )
        body = _annotated(config, {"config.kubernetes.io/local-config": "true"})
        return cls(config.place, program=spec.exec, config=body)

    def apply(self, resources: ResourceSet, context: Context) -> None:
        given = {str(number): resource for number, resource in enumerate(resources, 1)}
        items = [
            _annotated(
                resource, dict.fromkeys(_ID_KEYS, id_) | dict.fromkeys(_INDEX_KEYS, str(index))
            )
            for index, (id_, resource) in enumerate(given.items())
        ]
        position_of = {resource.key: resource.position for resource in resources}
        returned = []
        for body, place in self.run(items, context):
            resource = given.pop(text_at(body, "metadata", "annotations", _ID_KEYS[1]), None)
            returned.append((resource or Resource(body, place), body))

        def old_position(pair: tuple[Resource, Tree]) -> float:
            return position_of.get(resources.key_of(ResourceId.of(pair[1])), float("inf"))

        resources.replace_all(sorted(returned, key=old_position))

    def run(self, items: list[Tree], context: Context) -> list[Located]:
        from pykustomize.sources.functions import run_function

        # Functions that are shell scripts count on this order, and on lines that are not folded.
        request = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n" + "".join(
            yaml.write_pretty({key: yaml.to_plain(tree)})
            for key, tree in (("items", items), ("functionConfig", self.config))
        )
        settings = [entry.partition("=") for entry in (*self.program.envs, *context.options["env"])]
        variables = {name: value for name, equals, value in settings if equals}
        path, stdin = self.program.path, request.encode()
        folder = context.loader.files.on_disk(context.loader.root)
        with self.place:
            process = run_function(path, self.program.args, folder, variables, stdin)
        remarks = process.stderr.decode(errors="replace").strip()
        if process.returncode:
            message = f"the function {path} failed with status {process.returncode}"
            raise self.place.error(message + (remarks and f": {remarks}"), ResourceError)
        if remarks:
            context.report.warn(f"{path}: {remarks}")
        try:
            objects = read_objects(yaml.decode(process.stdout, None), path)
        except BuildError as error:
            message = f"cannot use the output of the function {path}: {error.message}"
            raise self.place.error(message, ResourceError) from None
        return [(body, self.place) for body, _ in objects]

    def step_name(self) -> str:
        return "function"


def _function_spec(config: Resource, context: Context) -> _FunctionSpec:
    def read(text: str, file: str) -> Any:
        return read_config(text, file, context.report.warn)

    tree = yaml.to_plain(config.metadata.get("configFn"))
    for key in reversed(_SPEC_KEYS):
        if text := config.annotations.get(key):
            tree = read_inline(read, text, config.place.child("metadata", "annotations", key))
    return _FunctionSpec.read(tree, config.place, numbers_as_text=True)


def _annotated(resource: Resource, annotations: dict[str, str]) -> Tree:
    metadata = dict(resource.metadata)
    set_strings(metadata, "annotations", resource.annotations | annotations)
    return resource.body | {"metadata": metadata}
