apiVersion: v1
data:
  at: default
  values: '{"hosts":["a","b"],"image":{"name":"till","tag":"new"},"limits":{"cpu":1,"memory":2},"size":2}'
  version: v1.0.0
kind: ConfigMap
metadata:
  name: r
  namespace: default
