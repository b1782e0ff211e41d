namespace: prod
helmCharts:
- name: bare
  releaseName: r
patches:
- target: {kind: Deployment, namespace: prod}
  patch: '[{"op": "add", "path": "/spec/replicas", "value": 3}]'
