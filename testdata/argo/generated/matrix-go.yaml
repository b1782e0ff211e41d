- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      cluster: '{"added":"dev","memory":2000000,"nodes":3,"owner":"ann","spot":true,"zones":["a","b"]}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: dev-fixed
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
      cluster: '{"memory":2000000,"nodes":3,"owner":"ann","spot":true,"zones":["a","b"]}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: dev-y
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
      cluster: '{"added":"prod","memory":1,"nodes":1.5,"owner":null,"spot":false,"zones":["c"]}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: prod-fixed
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
      cluster: '{"memory":1,"nodes":1.5,"owner":null,"spot":false,"zones":["c"]}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: prod-z
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
