apiVersion: v1
kind: Service
metadata:
  annotations:
    rendered-for: prod
  name: front
  namespace: prod
