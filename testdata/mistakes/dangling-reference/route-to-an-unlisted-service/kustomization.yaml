resources: [route.yaml]
