"""Small trees for the tests of `check`."""

import pykustomize
from tests.support import obj


def check(kustomization, files=None, **options):
    tree = {"kustomization.yaml": kustomization} | (files or {})
    return pykustomize.check(files=tree, enable_helm=True, **options)


def rules(findings):
    return [finding.rule for finding in findings]


def workload(pod, kind="Deployment", api="apps/v1", name="web", namespace=None, labels="{}"):
    template = f"{{metadata: {{labels: {labels}}}, spec: {{{pod}}}}}"
    return obj(kind, name, namespace, api, f"spec: {{template: {template}}}")


def patched(resource, patch, entry="", **options):
    """Check one resource under one patch. `entry` has more fields for the patch's entry."""
    files = {"a.yaml": resource, "patch.yaml": patch}
    return check(f"resources: [a.yaml]\npatches: [{{path: patch.yaml, {entry}}}]", files, **options)
