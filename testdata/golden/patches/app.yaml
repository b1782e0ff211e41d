apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {tier: front}
  spec:
    replicas: 1
    template:
      spec:
        containers:
        - {name: web, image: web, args: [--debug]}
- {apiVersion: v1, kind: Service, metadata: {name: web}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: unwanted}}
