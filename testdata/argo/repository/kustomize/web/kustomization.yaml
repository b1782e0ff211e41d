namePrefix: own-
resources: [deployment.yaml]
commonAnnotations: {owner: web}
labels:
- pairs: {tier: front}
images:
- {name: web, newName: registry.example.com/web, newTag: "1.0"}
- {name: proxy, newName: registry.example.com/proxy, newTag: "1.0"}
replicas:
- {name: web, count: 2}
patches:
- patch: '[{"op": "add", "path": "/spec/minReadySeconds", "value": 1}]'
  target: {kind: Deployment}
