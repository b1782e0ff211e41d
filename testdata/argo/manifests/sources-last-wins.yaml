---
apiVersion: v1
data:
  from: the last source
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: sources-last-wins:/ConfigMap:shop/deep-one
  name: deep-one
  namespace: shop
