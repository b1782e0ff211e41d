apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    note: patched
  labels:
    app.kubernetes.io/managed-by: kustomize-v5.8.1
  name: eu-web
spec:
  template:
    metadata:
      annotations:
        note: common
