apiVersion: v1
data:
  v: |
    one
      deeper
    two
kind: ConfigMap
metadata:
  name: c
