- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      cluster: Prod_EU https://127.0.0.1:2 default prod careful Prod_EU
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
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      cluster: dev https://127.0.0.1:1  dev {{metadata.annotations.note}} dev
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
      cluster: in-cluster https://kubernetes.default.svc  {{metadata.labels.env}}
        {{metadata.annotations.note}} in-cluster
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
