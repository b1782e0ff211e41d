resources: [app.yaml]
configMapGenerator:
- {name: settings, literals: [a=b], options: {disableNameSuffixHash: true}}
replacements:
- source: {kind: ConfigMap, name: settings}
  targets:
  - select: {kind: Deployment}
    fieldPaths: ['spec.template.spec.containers.0.env.0.value']
