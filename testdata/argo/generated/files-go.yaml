- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      row: '{"env":"first","path":{"basename":"environments","basenameNormalized":"environments","filename":"Two_Rows.yaml","filenameNormalized":"two-rows.yaml","path":"environments","segments":["environments"]}}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: first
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
      row: '{"env":"second","path":{"basename":"environments","basenameNormalized":"environments","filename":"Two_Rows.yaml","filenameNormalized":"two-rows.yaml","path":"environments","segments":["environments"]}}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: second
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
      row: '{"env":"top","path":{"basename":"environments","basenameNormalized":"environments","filename":"config.json","filenameNormalized":"config.json","path":"environments","segments":["environments"]}}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: top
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
      row: '{"apps":[{"app":"x"},{"app":"y"}],"cluster":{"memory":2000000,"nodes":3,"owner":"ann","spot":true,"zones":["a","b"]},"env":"dev","path":{"basename":"dev","basenameNormalized":"dev","filename":"config.json","filenameNormalized":"config.json","path":"environments/dev","segments":["environments","dev"]}}'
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
      row: '{"path":{"basename":"environments","basenameNormalized":"environments","filename":"empty.yaml","filenameNormalized":"empty.yaml","path":"environments","segments":["environments"]}}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: empty
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
