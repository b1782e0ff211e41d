apiVersion: v1
data:
  "9000": default/web:80
kind: ConfigMap
metadata:
  name: c
