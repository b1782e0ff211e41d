resources: [plain.yaml]
namespace: base
helmCharts:
- name: bare
  releaseName: r
