namespace: prod
generators: [helm.yaml]
