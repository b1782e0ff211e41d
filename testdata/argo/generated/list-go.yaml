apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    slugs: feat-my-long-branch-1 feat-my feat-my fea feat-my
    types: 2e+06 [a b] <no value> <no value> d
    yaml: 'one: 1 b [x]'
  name: dev-1
spec:
  destination:
    name: in-cluster
    namespace: shop
  project: default
  source:
    path: twin
    repoURL: https://git.example.com/shop.git
