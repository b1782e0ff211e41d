"""The IAMPolicyGenerator config: a ServiceAccount tied to one of Google Cloud."""

from pykustomize.base.records import Record
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators.base import Generator


class KubernetesService(Record):
    name: str
    namespace: str


class CloudAccount(Record):
    name: str
    project_id: str


class IAMPolicyGenerator(Generator):
    cloud: str
    kubernetes_service: KubernetesService
    service_account: CloudAccount

    def generate(self, context: Context) -> list[Resource]:
        if self.cloud != "gke":
            raise self.place.error("the only cloud that IAMPolicyGenerator knows is gke")
        service, account = self.kubernetes_service, self.service_account
        address = f"{account.name}@{account.project_id}.iam.gserviceaccount.com"
        metadata = {
            "name": service.name,
            "annotations": {"iam.gke.io/gcp-service-account": address},
        }
        if service.namespace:
            metadata["namespace"] = service.namespace
        body = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}
        return [Resource(body, self.place)]
