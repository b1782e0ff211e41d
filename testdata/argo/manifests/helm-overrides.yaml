---
apiVersion: v1
data:
  namespace: shop
  values: '{"added":1,"from":"own","kept":1}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-overrides:/ConfigMap:shop/for-all
  name: for-all
  namespace: shop
