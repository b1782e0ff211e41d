- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      path: apps/Shop_One apps Shop_One hello Shop_One
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: shop-one
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: apps/Shop_One
      repoURL: https://git.example.com/shop.git
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      path: apps/two apps two hello two
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: two
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: apps/two
      repoURL: https://git.example.com/shop.git
