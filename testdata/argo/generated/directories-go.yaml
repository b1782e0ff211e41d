- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    annotations:
      row: '{"app":{"path":{"basename":"inner","basenameNormalized":"inner","path":"apps/two/inner","segments":["apps","two","inner"]}},"values":{"top":"apps"}}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: inner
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
      row: '{"app":{"path":{"basename":"twin","basenameNormalized":"twin","path":"twin","segments":["twin"]}},"values":{"top":"twin"}}'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    name: twin
  spec:
    destination:
      name: in-cluster
      namespace: shop
    project: default
    source:
      path: twin
      repoURL: https://git.example.com/shop.git
