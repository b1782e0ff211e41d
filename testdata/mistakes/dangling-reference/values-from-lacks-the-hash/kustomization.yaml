resources: [app.yaml]
configMapGenerator:
- {name: settings, literals: [a=b]}
