- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      dev/key: templated
      size: s {{count}} {{ unknown }} {{}}
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: shop-dev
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
      prod/key: templated
      size: l {{count}} {{ unknown }} {{}}
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: shop-prod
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
      size: '{{ values.size }} {{count}} {{ unknown }} {{}}'
      text/key: templated
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: shop-text
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
