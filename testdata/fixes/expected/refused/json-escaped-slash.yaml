apiVersion: v1
data:
  v: https://example.com
kind: ConfigMap
metadata:
  name: c
