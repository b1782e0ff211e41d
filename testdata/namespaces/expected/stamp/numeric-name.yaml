apiVersion: v1
kind: Service
metadata:
  annotations:
    rendered-for: "2024"
  name: front
  namespace: "2024"
