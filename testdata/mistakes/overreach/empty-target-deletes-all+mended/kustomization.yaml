resources: [app.yaml]
patches:
- target: {name: b}
  patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: b}}'
