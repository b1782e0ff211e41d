apiVersion: v1
kind: Service
metadata:
  annotations:
    rendered-for: default
  name: front
  namespace: default
