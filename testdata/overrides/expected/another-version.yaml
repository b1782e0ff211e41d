apiVersion: v1
data:
  at: default
  values: '{}'
  version: v2.0.0
kind: ConfigMap
metadata:
  name: r
  namespace: default
