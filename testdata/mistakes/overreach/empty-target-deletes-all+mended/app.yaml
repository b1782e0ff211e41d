apiVersion: v1
kind: ConfigMap
metadata:
  name: a
data:
  k: v
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
data:
  k: v
