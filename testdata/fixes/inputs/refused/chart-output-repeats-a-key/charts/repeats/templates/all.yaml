apiVersion: v1
kind: ConfigMap
metadata:
  name: repeats
  labels:
    app: first
    app: second
