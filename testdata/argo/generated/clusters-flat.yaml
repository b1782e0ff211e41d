apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    row: '{"clusters":[{"metadata":{"labels":{"argocd.argoproj.io/secret-type":"cluster","env":"dev"}},"name":"dev","nameNormalized":"dev","project":"","server":"https://127.0.0.1:1"}]}'
  finalizers:
  - resources-finalizer.argocd.argoproj.io
  name: all
spec:
  destination:
    name: in-cluster
    namespace: shop
  project: default
  source:
    path: twin
    repoURL: https://git.example.com/shop.git
