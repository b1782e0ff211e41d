apiVersion: v1
kind: ConfigMap
metadata:
  name: lib
data:
  a: b
