- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      cluster: ann 3 2e+06 true a
      path: environments/dev dev dev config.json config.json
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
      cluster: <nil> 1.5 1 false c
      path: environments/eu/prod eu prod config.json config.json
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
