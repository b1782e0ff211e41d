"""Small CRDs and objects of their kind."""

from pykustomize import yaml


def tree(text):
    return yaml.to_plain(yaml.read(text, yaml.RESOURCE))


def crd_with(spec_schema, **version):
    schema = {"type": "object", "properties": {"spec": spec_schema}}
    version = {"name": "v1", "served": True, "storage": True, **version}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.shop.example"},
        "spec": {
            "group": "shop.example",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
        },
    }


def widget(spec):
    return {
        "apiVersion": "shop.example/v1",
        "kind": "Widget",
        "metadata": {"name": "a"},
        "spec": spec,
    }
