resources: [plain.yaml]
helmCharts:
- name: tidy
  releaseName: r
