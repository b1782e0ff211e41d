---
apiVersion: v1
data:
  namespace: shop
  values: '{"big":10000000,"sizes":{"large":2,"small":1},"text":"007"}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-values-object:/ConfigMap:shop/helm-values-object
  name: helm-values-object
  namespace: shop
