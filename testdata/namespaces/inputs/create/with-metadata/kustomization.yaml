namespace: prod
helmCharts:
- name: service
  releaseName: r
  createNamespace: true
  namespaceMetadata:
    labels: {pod-security.kubernetes.io/enforce: privileged}
    annotations: {owner: net}
