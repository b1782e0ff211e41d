"""KRM exec functions."""

import json
import sys

import pytest

from pykustomize import InputError, NotAllowedError, ResourceError
from tests.support import build, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

ALLOWED = {"enable_alpha_plugins": True, "enable_exec": True}
PRELUDE = """
import json, os, sys
from ruamel.yaml import YAML
request = YAML(typ="safe").load(sys.stdin)
items = request["items"]
"""


def function(script, path=sys.executable):
    write({"function.py": PRELUDE + script})
    spec = json.dumps({"exec": {"path": path, "args": ["function.py"], "envs": ["A=from-spec"]}})
    annotations = f"  annotations:\n    config.kubernetes.io/function: '{spec}'\nsetting: given"
    return {"function.yaml": obj("Mine", "mine", api="example.com/v1", rest=annotations)}


def test_a_generator_gets_its_config_and_variables_and_may_ask_for_a_hash():
    files = function("""
data = {"setting": request["functionConfig"]["setting"], "a": os.environ["A"], "b": os.environ["B"]}
metadata = {"name": "made", "annotations": {"kustomize.config.k8s.io/needs-hash": "true"}}
print(json.dumps({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}))
print("a remark", file=sys.stderr)
""")
    result = build("generators: [function.yaml]", files, env=["B=from-flag"], **ALLOWED)
    [secret] = result.resources
    assert secret["stringData"] == {"setting": "given", "a": "from-spec", "b": "from-flag"}
    assert list(secret["metadata"]) == ["name"]
    assert len(secret["metadata"]["name"]) == len("made-0123456789")
    assert result.warnings == [f"{sys.executable}: a remark"]


def test_a_transformer_changes_and_drops_resources_and_references_still_follow():
    files = function("""
request["items"] = [item | {"seen": True} for item in items if item["kind"] != "Service"]
print(json.dumps(request))
""")
    pod = obj("Pod", "a", rest="spec: {volumes: [{configMap: {name: c}}]}")
    result = build(
        "resources: [r.yaml]\nconfigMapGenerator: [{name: c}]\ntransformers: [function.yaml]",
        files | {"r.yaml": pod + obj("Service", "a")},
        **ALLOWED,
    )
    config_map, pod = result.resources
    assert (pod["seen"], pod["metadata"]) == (True, {"name": "a"})
    assert pod["spec"]["volumes"][0]["configMap"]["name"] == config_map["metadata"]["name"] != "c"


@pytest.mark.parametrize("flags", [{}, {"enable_alpha_plugins": True}, {"enable_exec": True}])
def test_nothing_runs_without_both_flags(flags, empty_folder):
    with pytest.raises(NotAllowedError, match="enable_alpha_plugins=True and enable_exec=True"):
        build("transformers: [function.yaml]", function("open('ran', 'w')"), **flags)
    assert not (empty_folder / "ran").exists()


@pytest.mark.parametrize(
    ("script", "path", "kind", "cause"),
    [
        ("sys.exit('no key')", sys.executable, ResourceError, "status 1: no key"),
        ("print('just text')", sys.executable, ResourceError, "cannot use the output"),
        ("", "./gone", InputError, "cannot run the function ./gone"),
    ],
)
def test_a_function_that_fails(script, path, kind, cause):
    with pytest.raises(kind, match=cause) as caught:
        build("generators: [function.yaml]", function(script, path), **ALLOWED)
    assert caught.value.file == "function.yaml"
