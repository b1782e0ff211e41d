---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: detected-kustomize:/ConfigMap:shop/from-kustomization-6ct58987ht
  name: from-kustomization-6ct58987ht
  namespace: shop
