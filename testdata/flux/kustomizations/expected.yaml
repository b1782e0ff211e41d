apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: plain
  namespace: flux-system
spec:
  interval: 1h
  path: ./plain
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: edited
  namespace: flux-system
spec:
  commonMetadata:
    annotations:
      owner: '1'
    labels:
      app: overwritten
      team: shop
  components:
  - ../components/debug
  - ../components/absent
  ignoreMissingComponents: true
  images:
  - name: web
    newTag: '2.0'
  - digest: sha256:0123
    name: sidecar
    newName: registry.example/sidecar
  interval: 1h
  namePrefix: flux-
  nameSuffix: -v2
  patches:
  - patch: "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas:
      5}\n"
  - patch: "- {op: add, path: /data/patched, value: \"yes\"}\n"
    target:
      kind: ConfigMap
      labelSelector: tier=web
  path: edited
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
  targetNamespace: prod
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: parent
  namespace: flux-system
spec:
  interval: 1h
  patches:
  - patch: "- {op: add, path: /spec/targetNamespace, value: from-parent}\n"
    target:
      kind: Kustomization
  path: ./parent
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
  targetNamespace: tenants
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: empty
  namespace: flux-system
spec:
  interval: 1h
  path: ./empty
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: plain
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: deep
  namespace: plain
spec:
  ports:
  - port: 80
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: plain
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: plain
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: plain
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: listed
  namespace: plain
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: plain
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: generated-4h2mbtbbt6
  namespace: plain
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    debug: on
    owner: '1'
  labels:
    app: overwritten
    kustomize.toolkit.fluxcd.io/name: edited
    kustomize.toolkit.fluxcd.io/namespace: flux-system
    team: shop
  name: flux-web-v2
  namespace: prod
spec:
  replicas: 5
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      annotations:
        debug: on
      labels:
        app: web
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: flux-settings-v2-th4c8t66tg
        image: web:2.0
        name: web
      - image: registry.example/sidecar@sha256:0123
        name: sidecar
---
apiVersion: v1
data:
  mode: live
  patched: yes
kind: ConfigMap
metadata:
  annotations:
    debug: on
    owner: '1'
  labels:
    app: overwritten
    kustomize.toolkit.fluxcd.io/name: edited
    kustomize.toolkit.fluxcd.io/namespace: flux-system
    team: shop
    tier: web
  name: flux-settings-v2-th4c8t66tg
  namespace: prod
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: parent
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: child
  namespace: tenants
spec:
  interval: 1h
  path: ./child
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
  targetNamespace: from-parent
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  annotations:
    config.kubernetes.io/origin: "configuredIn: kustomization.yaml\nconfiguredBy:\n\
      \  apiVersion: builtin\n  kind: ConfigMapGenerator\n"
  labels:
    kustomize.toolkit.fluxcd.io/name: child
    kustomize.toolkit.fluxcd.io/namespace: tenants
  name: only-generated-4h2mbtbbt6
  namespace: from-parent
