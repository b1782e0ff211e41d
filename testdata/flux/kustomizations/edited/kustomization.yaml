namespace: own
namePrefix: own-
nameSuffix: -own
resources: [../shared/web.yaml]
configMapGenerator:
- name: settings
  literals: [mode=live]
  options: {labels: {tier: web}}
images:
- {name: web, newTag: "1.0"}
patches:
- target: {kind: Deployment}
  patch: |
    - {op: replace, path: /spec/replicas, value: 2}
