---
apiVersion: v1
data:
  namespace: shop
  values: '{"answer":true,"both":"1","braces":["a","b"],"colour":"green","commas":"a,b,c","dotted.key":true,"empty":"","list":["a","z"],"note":"line
    one\nline two\n","order":["shared"],"repeated":7,"sizes":{"large":3,"medium":5}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-layers:/ConfigMap:shop/helm-layers
  name: helm-layers
  namespace: shop
