commonAnnotations: {note: common}
resources: [app.yaml]
