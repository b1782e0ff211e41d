namePrefix: eu-
resources: [../annotated]
