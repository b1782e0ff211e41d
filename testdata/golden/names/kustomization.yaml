namespace: prod
namePrefix: eu-
nameSuffix: -v2
resources:
- app.yaml
- access.yaml
configMapGenerator:
- name: settings
  literals: [mode=fast]
