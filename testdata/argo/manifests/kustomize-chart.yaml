---
apiVersion: v1
data:
  namespace: argocd
  values: '{"colour":"white","sizes":{"large":2,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: kustomize-chart:/ConfigMap:shop/db
  name: db
  namespace: shop
