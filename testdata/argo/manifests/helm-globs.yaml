---
apiVersion: v1
data:
  namespace: shop
  values: '{"colour":"red","four":"b","one":"a","sizes":{"large":2,"small":1},"three":"b","two":"b"}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-globs:/ConfigMap:shop/helm-globs
  name: helm-globs
  namespace: shop
