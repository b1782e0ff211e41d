apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  v: >
    one
      deeper
    two
