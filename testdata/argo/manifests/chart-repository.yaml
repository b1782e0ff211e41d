---
apiVersion: v1
data:
  namespace: shop
  values: '{"colour":"green","revision":"1.2.0","sizes":{"large":3,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: chart-repository:/ConfigMap:shop/chart-repository
  name: chart-repository
  namespace: shop
