namespace: prod
resources: [web.yaml]
configMapGenerator:
- name: settings
  literals: [MODE=fast]
helmCharts:
- name: tidy
  releaseName: r
  namespace: own
patches:
- target: {kind: Deployment, namespace: prod}
  patch: '[{"op": "add", "path": "/spec/replicas", "value": 3}]'
