apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    pod: web-eu
  name: reader-eu
  namespace: stray
---
apiVersion: v1
data:
  config.json: '{"log":{"level":"debug"}}'
kind: ConfigMap
metadata:
  name: app-eu
---
apiVersion: v1
kind: Pod
metadata:
  name: web-eu
  namespace: stray
spec:
  containers:
  - image: web:1.10
    name: web
  nodeSelector:
    first: ""
    second: ""
  other: null
