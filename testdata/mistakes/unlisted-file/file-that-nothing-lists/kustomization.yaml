resources: [a.yaml]
