apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: defaults, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: moved, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  targetNamespace: prod
  install: {createNamespace: true, crds: Skip, disableHooks: true}
  values: {size: 12345678, kept: null, list: [c]}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: a-name-that-is-far-too-long-for-helm-to-take-as-it-is, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  targetNamespace: long
  install: {crds: Skip}
  test: {enable: true}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: post-rendered, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  releaseName: patched
  install: {crds: Skip}
  commonMetadata:
    labels: {team: shop, helm.toolkit.fluxcd.io/name: loses}
    annotations: {note: common}
  postRenderers:
  - kustomize:
      patches:
      - target: {kind: Job}
        patch: |
          - {op: add, path: /spec/backoffLimit, value: 1}
      # The template names no namespace, so this selects nothing.
      - target: {kind: ConfigMap, namespace: apps}
        patch: |
          - {op: remove, path: /data}
      images: [{name: web, newName: first}]
  - kustomize:
      images: [{name: first, newTag: "2"}]
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: files, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
      valuesFiles: [./values/base.yaml, values/absent.yaml, values/prod.yaml]
      ignoreMissingValuesFiles: true
  install: {crds: Skip, disableHooks: true}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmChart
metadata: {name: shop, namespace: flux-system}
spec:
  interval: 1h
  chart: charts/shop
  sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: by-reference, namespace: apps}
spec:
  interval: 1h
  chartRef: {kind: HelmChart, name: shop, namespace: flux-system}
  install: {crds: Skip, disableHooks: true}
