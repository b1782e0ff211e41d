---
apiVersion: v1
data:
  namespace: shop
  values: '{"colour":"blue","four":"a","note":"line one\nline two\n","one":"d","order":["shared"],"sizes":{"large":2,"small":1},"three":"d","two":"c"}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: sources-ref:/ConfigMap:shop/sources-ref
  name: sources-ref
  namespace: shop
