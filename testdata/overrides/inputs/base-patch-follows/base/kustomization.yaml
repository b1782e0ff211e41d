helmCharts:
- name: till
  releaseName: r
  namespace: web
patches:
- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: r, namespace: web}, data: {patched: done}}'
