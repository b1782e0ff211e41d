apiVersion: v1
kind: Namespace
metadata:
  annotations:
    owner: net
  labels:
    pod-security.kubernetes.io/enforce: privileged
    team: a
  name: prod
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    rendered-for: prod
  name: front
  namespace: prod
