apiVersion: v1
kind: Service
metadata:
  annotations:
    rendered-for: own
  name: front
  namespace: own
