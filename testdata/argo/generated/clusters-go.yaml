apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    absent: '|<no value>'
    row: '{"metadata":{"annotations":{"note":"careful"},"labels":{"argocd.argoproj.io/secret-type":"cluster","env":"prod"}},"name":"Prod_EU","nameNormalized":"prod-eu","project":"default","server":"https://127.0.0.1:2"}'
  finalizers:
  - resources-finalizer.argocd.argoproj.io
  name: prod-eu
spec:
  destination:
    name: in-cluster
    namespace: shop
  project: default
  source:
    path: twin
    repoURL: https://git.example.com/shop.git
