resources: [r.yaml]
