---
apiVersion: v1
data:
  namespace: shop
  values: '{"colour":"red","global":{},"sizes":{"large":2,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-skips:/ConfigMap:shop/helm-skips
  name: helm-skips
  namespace: shop
---
apiVersion: v1
data:
  which: last
immutable: true
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-skips:/ConfigMap:shop/twice
    config.kubernetes.io/local-config: "true"
  name: twice
  namespace: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-skips:rbac.authorization.k8s.io/ClusterRole:shop/reader
  name: reader
