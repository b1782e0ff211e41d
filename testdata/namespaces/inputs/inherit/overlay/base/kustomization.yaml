resources: [plain.yaml]
helmCharts:
- name: service
  releaseName: r
