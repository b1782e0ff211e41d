---
apiVersion: v1
data:
  namespace: shop
  values: '{"colour":"red","name":"from-variable","odd":"a$b  x $ $.   open $","sizes":{"large":2,"small":1},"source":"charts/probe@HEAD","where":"shop/default"}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-variables:/ConfigMap:shop/helm-variables
  name: helm-variables
  namespace: shop
