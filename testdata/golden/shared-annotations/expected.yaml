apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    note: patched
  name: eu-web
spec:
  template:
    metadata:
      annotations:
        note: patched
