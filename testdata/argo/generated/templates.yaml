- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      kept: always
    finalizers:
    - example.com/patched
    - example.com/own
    labels:
      from: generator
    name: own
  spec:
    destination:
      name: in-cluster
      namespace: other
    project: default
    source:
      helm:
        valuesObject:
          whole: true
      path: charts/probe
      repoURL: https://git.example.com/shop.git
    syncPolicy:
      automated:
        prune: true
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      kept: always
    finalizers:
    - example.com/patched
    - resources-finalizer.argocd.argoproj.io
    name: shared
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      helm:
        valuesObject:
          count: 2
          env: shared
      path: charts/probe
      repoURL: https://git.example.com/shop.git
