---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory-patterns:/ConfigMap:shop/deep-one
  name: deep-one
  namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory-patterns:/ConfigMap:shop/deep-three
  name: deep-three
  namespace: shop
