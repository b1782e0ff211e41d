commonLabels: {app: web}
resources: [app.yaml]
