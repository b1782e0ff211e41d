"""HelmReleases, beyond what the golden trees show."""

from tests.gitops.support import OWN_SOURCE, flux, follow, named
from tests.support import chart, obj

SHOW = obj("ConfigMap", "shown", rest="data: {values: {{ toJson .Values | quote }}}")


def release(name="web", namespace="apps", **spec):
    source = OWN_SOURCE | {"namespace": "flux-system"}
    spec = {"chart": {"spec": {"chart": "charts/app", "sourceRef": source}}} | spec
    return flux("HelmRelease", name, namespace, **spec)


def test_a_release_is_listed_once_with_its_real_namespace_and_chart():
    result = follow(release(targetNamespace="prod"), chart(SHOW))
    assert [each[:6] for each in result.releases] == [
        ("HelmRelease", "web", "app", "1.0.0", "apps", "prod")
    ]
    assert named(result, "shown")["metadata"]["namespace"] == "prod"
