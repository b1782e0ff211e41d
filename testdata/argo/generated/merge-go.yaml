- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      row: '{"colour":"red","size":"l"} https://127.0.0.1:1 '
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: dev-two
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
      row: '{"colour":"red","size":"s"} https://127.0.0.1:2 '
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: prod-eu-two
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
      row: '{"colour":"red","size":"s"} https://kubernetes.default.svc '
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: in-cluster-two
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
