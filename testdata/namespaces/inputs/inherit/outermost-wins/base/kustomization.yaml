resources: [plain.yaml]
namespace: base
helmCharts:
- name: tidy
  releaseName: r
