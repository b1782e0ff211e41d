resources: [app.yaml]
images: [{name: till, newTag: v9}]
