resources: [app.yaml]
patches: [{path: patch.yaml}]
