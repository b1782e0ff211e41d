openapi: {path: schema.json}
resources: [g.yaml]
