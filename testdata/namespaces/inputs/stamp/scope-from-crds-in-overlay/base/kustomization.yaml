resources: [plain.yaml]
helmCharts:
- name: scopes
  releaseName: r
