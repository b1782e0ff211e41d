resources: [r.yaml]
patches:
- target: {kind: Job}
  patch: '- {op: add, path: /spec/done, value: true}'
