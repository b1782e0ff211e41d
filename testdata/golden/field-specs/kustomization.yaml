namePrefix: eu-
resources: [app.yaml]
configurations: [fields.yaml]
crds: [definitions.json]
