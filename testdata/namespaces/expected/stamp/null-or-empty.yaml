apiVersion: v1
kind: Secret
metadata:
  name: empty-value
  namespace: prod
---
apiVersion: v1
kind: Secret
metadata:
  name: null-value
  namespace: prod
