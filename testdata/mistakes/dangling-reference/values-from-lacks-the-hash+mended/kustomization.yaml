resources: [app.yaml]
configMapGenerator:
- {name: settings, literals: [a=b], options: {disableNameSuffixHash: true}}
