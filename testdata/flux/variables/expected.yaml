apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
spec:
  interval: 1h
  path: ./apps
  postBuild:
    substitute:
      COUNT: '3'
      EMPTY: ''
      FLAG: yes
      WINNER: inline
    substituteFrom:
    - kind: ConfigMap
      name: settings
    - kind: Secret
      name: secrets
    - kind: ConfigMap
      name: absent
      optional: true
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: settings
  namespace: flux-system
spec:
  interval: 1h
  path: ./settings
  postBuild: {}
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
    namespace: flux-system
---
apiVersion: v1
data:
  HOST: shop.eu.example.com
  LATER: config-map
  LINES: "one\ntwo\n"
  PATHS: a/b/c.tar.gz
  WINNER: config-map
kind: ConfigMap
metadata:
  annotations:
    untouched: ${X:=with no variables at all} $$
  labels:
    kustomize.toolkit.fluxcd.io/name: settings
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: settings
  namespace: flux-system
---
apiVersion: v1
data:
  LATER: c2VjcmV0
kind: Secret
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: settings
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: secrets
  namespace: flux-system
stringData:
  TOKEN: t0ken
---
apiVersion: example.com/v1
kind: Forms
metadata:
  labels:
    count: n3
    kustomize.toolkit.fluxcd.io/name: apps
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: forms-3
  namespace: apps
spec:
  cases:
  - Shop.eu.example.com
  - SHOP.EU.EXAMPLE.COM
  - shop.eu.example.com
  - shop.eu.example.com
  defaults:
  - a
  - b
  - c
  - d
  - e
  - f
  - 3-g
  escapes:
  - $HOST
  - ${HOST}
  - a$b
  - $3
  - $(HOST)
  inline: a key
  lengths:
  - 19
  - eu.example.com
  - eu
  - p.eu.example.com
  - x
  long: a line that is long enough to be folded when it is printed, with a 
    default in several words and more
  order:
  - inline
  - secret
  - t0ken
  - onetwo
  replaced:
  - shop-eu.example.com
  - shop-eu-example-com
  - x.eu.example.com
  - shop.eu.example.x
  - a_b_c.tar.gz
  trimmed:
  - eu.example.com
  - com
  - shop.eu.example
  - shop
  - c.tar.gz
  types:
    block: "3\n"
    boolean: true
    date: '2024-01-02T00:00:00Z'
    kept: '007'
    nothing: null
    number: 3
---
apiVersion: v1
data:
  script: ${A[@]} $$
kind: ConfigMap
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  labels:
    kustomize.toolkit.fluxcd.io/name: apps
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  name: by-annotation
  namespace: apps
---
apiVersion: v1
data:
  script: ${HOST}
kind: ConfigMap
metadata:
  labels:
    kustomize.toolkit.fluxcd.io/name: apps
    kustomize.toolkit.fluxcd.io/namespace: flux-system
    kustomize.toolkit.fluxcd.io/substitute: disabled
  name: by-label
  namespace: apps
