apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data: {"53": dns}
