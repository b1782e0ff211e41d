apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  9000: default/web:80
