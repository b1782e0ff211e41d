"""Builds of one object. The expected values in these tests are those of kustomize 5.8.1."""

import json

from hypothesis import settings
from hypothesis import strategies as st

import pykustomize
from pykustomize import yaml

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

KEYS = st.sampled_from(["a", "b", "name", "0", "a/b", "a.b", "~"])
TREES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 99) | st.sampled_from(["", "a", "1", "a: [b]"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


def document(spec, kind="Pod", api_version="v1", metadata=""):
    """`spec` is what follows `spec:`, and `metadata` is more entries of a flow mapping."""
    head = f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: it, {metadata}}}\n"
    return f"{head}spec: {spec}\n"


def build_files(files):
    return pykustomize.build("app", files={f"app/{name}": text for name, text in files.items()})


def build(target, files=None, **fields):
    kustomization = json.dumps({"resources": ["target.yaml"], **fields})
    return build_files({"kustomization.yaml": kustomization, "target.yaml": target} | (files or {}))


def built(target, files=None, **fields):
    (resource,) = build(target, files, **fields).resources
    return resource


def assert_same(tree, expected):
    """Compare with YAML text. Unlike `==`, this tells `true` from `1`."""
    assert yaml.write(tree) == yaml.write(yaml.read(expected, yaml.RESOURCE))
