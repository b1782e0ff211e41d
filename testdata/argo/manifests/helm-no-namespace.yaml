---
apiVersion: v1
data:
  namespace: argocd
  values: '{"colour":"red","sizes":{"large":2,"small":1}}'
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: helm-no-namespace:/ConfigMap:/helm-no-namespace
  name: helm-no-namespace
