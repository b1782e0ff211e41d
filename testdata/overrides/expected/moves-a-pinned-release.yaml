apiVersion: v1
data:
  at: prod
  values: '{"hosts":["a","b"],"image":{"name":"till","tag":"old"},"limits":{"cpu":1,"memory":2},"size":1}'
  version: v1.0.0
kind: ConfigMap
metadata:
  name: r
  namespace: prod
