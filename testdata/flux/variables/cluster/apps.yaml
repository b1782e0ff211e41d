# Its variables come from the output of the Kustomization after it.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: ./apps
  postBuild:
    substitute: {WINNER: inline, COUNT: "3", EMPTY: "", FLAG: "yes"}
    substituteFrom:
    - {kind: ConfigMap, name: settings}
    - {kind: Secret, name: secrets}
    - {kind: ConfigMap, name: absent, optional: true}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: settings, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: ./settings
  postBuild: {}
