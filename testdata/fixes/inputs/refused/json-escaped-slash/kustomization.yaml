resources: [r.json]
