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
    rendered-for: own
  name: front
  namespace: own
