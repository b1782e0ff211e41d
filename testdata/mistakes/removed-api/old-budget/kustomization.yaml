resources: [app.yaml]
