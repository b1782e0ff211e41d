resources: [plain.yaml]
namespace: base
helmCharts:
- name: bare
  releaseName: r
patches:
- target: {kind: Deployment, namespace: base}
  patch: '[{"op": "add", "path": "/spec/replicas", "value": 3}]'
