apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: prod
spec: {paused: true}
