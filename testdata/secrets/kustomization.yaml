resources:
- base
namePrefix: prod-
secretGenerator:
- name: generated
  behavior: merge
  literals:
  - token=tr0ub4dor
  - "dsn=postgres://app:tr0ub4dor@db/app?ssl=1"
- {name: flow, literals: [key=tr0ub4dor, 'padded=dHIwdWI0ZG9y==']}
generators:
- |
  apiVersion: builtin
  kind: SecretGenerator
  metadata: {name: inline}
  literals:
  - key=tr0ub4dor
patches:
- path: patch.yaml
- patch: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
    stringData:
      inline: tr0ub4dor
- target: {kind: Secret, name: login}
  patch: |-
    - op: test
      path: /stringData/password
      value: tr0ub4dor
    - {op: add, path: /stringData/added, value: tr0ub4dor}
- target: {kind: Secret, name: login}
  patch: '[{"op": "add", "path": "/stringData/json", "value": "tr0ub4dor"}]'
replacements:
- source:
    kind: Secret
    name: login
    fieldPath: stringData.password
  targets:
  - select: {kind: Pod}
    fieldPaths:
    - spec.containers.[name=app].env.0.value
  - select: {kind: Secret, name: login}
    fieldPaths:
    - stringData.config.db.password
helmCharts:
- name: app
  releaseName: shop
  valuesFile: values.yaml
  valuesInline:
    password: tr0ub4dor
    extra: {token: tr0ub4dor}
