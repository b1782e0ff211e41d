apiVersion: v1
data:
  at: default
  values: '{"lib":{"global":{}}}'
  version: v1.0.0
kind: ConfigMap
metadata:
  name: r
  namespace: default
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  name: lib
