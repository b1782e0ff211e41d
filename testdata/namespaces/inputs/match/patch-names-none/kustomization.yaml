namespace: prod
helmCharts:
- name: tidy
  releaseName: r
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec: {replicas: 3}
