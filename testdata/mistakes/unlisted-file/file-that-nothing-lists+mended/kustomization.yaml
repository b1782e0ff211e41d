resources: [a.yaml, b.yaml]
