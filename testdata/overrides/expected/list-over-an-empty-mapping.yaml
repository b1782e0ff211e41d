apiVersion: v1
data:
  at: default
  values: '{"extra":["a"]}'
  version: v1.0.0
kind: ConfigMap
metadata:
  name: r
  namespace: default
