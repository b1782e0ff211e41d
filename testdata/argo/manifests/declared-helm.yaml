---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: declared-helm:/ConfigMap:shop/from-chart
  name: from-chart
  namespace: shop
