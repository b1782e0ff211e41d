apiVersion: v1
kind: Secret
metadata:
  name: plain
  namespace: prod
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    rendered-for: prod
  name: front
  namespace: prod
