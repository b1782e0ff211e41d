apiVersion: v1
data:
  at: default
  values: '{"hosts":["c"],"image":{"name":"till","tag":"old"},"limits":{"cpu":1,"memory":2},"size":1}'
  version: v1.0.0
kind: ConfigMap
metadata:
  name: r
  namespace: default
