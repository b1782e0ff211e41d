resources: [plain.yaml]
helmCharts:
- name: bare
  releaseName: r
  namespace: own
