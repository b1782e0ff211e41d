namespace: prod
helmCharts:
- name: bare
  releaseName: r
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: prod
    spec: {replicas: 3}
