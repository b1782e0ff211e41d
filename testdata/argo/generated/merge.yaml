- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      row: s red
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: in-cluster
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
      row: l red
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
      row: s red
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
