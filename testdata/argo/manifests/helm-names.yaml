---
apiVersion: v1
data:
  hasWidgets: "true"
  kubeVersion: v1.29.3
  namespace: rendered
  values: '{"colour":"red","showCapabilities":true,"sizes":{"large":2,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-names:/ConfigMap:shop/renamed
  name: renamed
  namespace: shop
