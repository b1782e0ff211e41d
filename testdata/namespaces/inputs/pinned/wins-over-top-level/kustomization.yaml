namespace: prod
resources: [plain.yaml]
helmCharts:
- name: service
  releaseName: r
  namespace: own
