"""Small trees for the tests of `check`."""

import pykustomize
from tests.support import obj


def check_sketches(*targets, ignore=(), **options):
    """The objects of most tests have only the fields that the test is about."""
    return pykustomize.check(*targets, ignore=[*ignore, "invalid-object"], **options)


def check(kustomization, files=None, **options):
    tree = {"kustomization.yaml": kustomization} | (files or {})
    return check_sketches(files=tree, enable_helm=True, **options)


def rules(findings):
    return [finding.rule for finding in findings]


def workload(pod, kind="Deployment", api="apps/v1", name="web", namespace=None, labels="{}"):
    template = f"{{metadata: {{labels: {labels}}}, spec: {{{pod}}}}}"
    return obj(kind, name, namespace, api, f"spec: {{template: {template}}}")


def patched(resource, patch, entry="", **options):
    """Check one resource under one patch. `entry` has more fields for the patch's entry."""
    files = {"a.yaml": resource, "patch.yaml": patch}
    return check(f"resources: [a.yaml]\npatches: [{{path: patch.yaml, {entry}}}]", files, **options)
