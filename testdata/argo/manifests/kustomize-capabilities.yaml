---
apiVersion: v1
data:
  hasWidgets: "true"
  kubeVersion: v1.29.3
  namespace: own
  values: '{"colour":"red","showCapabilities":true,"sizes":{"large":2,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: kustomize-capabilities:/ConfigMap:shop/db
  name: db
  namespace: shop
