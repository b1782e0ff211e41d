resources: [plain.yaml]
namespace: base
helmCharts:
- name: tidy
  releaseName: r
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: base
    spec: {replicas: 3}
