apiVersion: v1
kind: ConfigMap
metadata:
  name: inputs
  annotations: {config.kubernetes.io/local-config: "true"}
data: {version: 1.10, empty: ""}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  config.json: '{"log": {"level": "info"}}'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reader
  namespace: stray
  annotations: null
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: stray
spec:
  containers:
  - {name: web, image: "web:latest"}
  nodeSelector: {}
