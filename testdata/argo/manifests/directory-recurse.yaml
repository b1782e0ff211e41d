---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory-recurse:/ConfigMap:shop/deep-one
  name: deep-one
  namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory-recurse:/ConfigMap:shop/deep-three
  name: deep-three
  namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: directory-recurse:/ConfigMap:shop/deep-two
  name: deep-two
  namespace: shop
