resources: [plain.yaml]
namespace: base
helmCharts:
- name: tidy
  releaseName: r
configMapGenerator:
- name: settings
  literals: [MODE=fast]
