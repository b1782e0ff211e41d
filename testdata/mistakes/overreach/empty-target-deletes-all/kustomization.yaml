resources: [app.yaml]
patches:
- target: {}
  patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: b}}'
