apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app: second
  name: repeats
