- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      row: dev ann dev
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: dev
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      row: eu/prod <nil> prod
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: prod
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
