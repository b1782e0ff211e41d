namespace: prod
resources: [base, crds.yaml]
