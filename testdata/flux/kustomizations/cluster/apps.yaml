# No kustomization file: one is made. The ignored file is no Kubernetes object.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: plain, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: ./plain
---
# These replace the kustomization's own fields, or are added to them.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: edited, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: edited
  targetNamespace: prod
  namePrefix: flux-
  nameSuffix: -v2
  components: [../components/debug, ../components/absent]
  ignoreMissingComponents: true
  images:
  - {name: web, newTag: "2.0"}
  - {name: sidecar, newName: registry.example/sidecar, digest: "sha256:0123"}
  patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 5}
  - target: {kind: ConfigMap, labelSelector: tier=web}
    patch: |
      - {op: add, path: /data/patched, value: "yes"}
  commonMetadata:
    labels: {team: shop, app: overwritten}
    annotations: {owner: "1"}
---
# A parent's patches reach its child Kustomization, and its targetNamespace moves it.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: parent, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: ./parent
  targetNamespace: tenants
  patches:
  - target: {kind: Kustomization}
    patch: |
      - {op: add, path: /spec/targetNamespace, value: from-parent}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: empty, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: ./empty
