apiVersion: v1
data:
  "53": dns
kind: ConfigMap
metadata:
  name: c
