apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: defaults
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  interval: 1h
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: moved
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  install:
    crds: Skip
    createNamespace: true
    disableHooks: true
  interval: 1h
  targetNamespace: prod
  values:
    kept: null
    list:
    - c
    size: 12345678
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: a-name-that-is-far-too-long-for-helm-to-take-as-it-is
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  install:
    crds: Skip
  interval: 1h
  targetNamespace: long
  test:
    enable: true
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: post-rendered
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  commonMetadata:
    annotations:
      note: common
    labels:
      helm.toolkit.fluxcd.io/name: loses
      team: shop
  install:
    crds: Skip
  interval: 1h
  postRenderers:
  - kustomize:
      images:
      - name: web
        newName: first
      patches:
      - patch: "- {op: add, path: /spec/backoffLimit, value: 1}\n"
        target:
          kind: Job
      - patch: "- {op: remove, path: /data}\n"
        target:
          kind: ConfigMap
          namespace: apps
  - kustomize:
      images:
      - name: first
        newTag: '2'
  releaseName: patched
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: files
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      ignoreMissingValuesFiles: true
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
      valuesFiles:
      - ./values/base.yaml
      - values/absent.yaml
      - values/prod.yaml
  install:
    crds: Skip
    disableHooks: true
  interval: 1h
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmChart
metadata:
  name: shop
  namespace: flux-system
spec:
  chart: charts/shop
  interval: 1h
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: by-reference
  namespace: apps
spec:
  chartRef:
    kind: HelmChart
    name: shop
    namespace: flux-system
  install:
    crds: Skip
    disableHooks: true
  interval: 1h
---
apiVersion: v1
data:
  items: '{p,q}'
  number: '7'
  octal: '007'
  quoted: '"true"'
  values.yaml: '{size: 2, nested: {a: first, b: first}, list: [x, w]}'
kind: ConfigMap
metadata:
  name: values
  namespace: apps
---
apiVersion: v1
kind: Secret
metadata:
  name: values
  namespace: apps
stringData:
  more.yaml: '{nested: {b: second, c: second}, flag: yes}'
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: layered
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  install:
    crds: Skip
    disableHooks: true
  interval: 1h
  values:
    nested:
      c: inline
  valuesFrom:
  - kind: ConfigMap
    name: values
  - kind: Secret
    name: values
    valuesKey: more.yaml
  - kind: Secret
    name: absent
    optional: true
  - kind: Secret
    name: values
    optional: true
    valuesKey: absent
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: paths
  namespace: apps
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  install:
    crds: Skip
    disableHooks: true
  interval: 1h
  values:
    first:
      wins: inline
    later:
      loses: inline
    short:
    - a
    top: inline
    users:
    - name: a
  valuesFrom:
  - kind: ConfigMap
    name: values
    targetPath: first.wins
    valuesKey: number
  - kind: ConfigMap
    name: values
    targetPath: later.loses
    valuesKey: number
  - kind: ConfigMap
    name: values
    targetPath: top
    valuesKey: number
  - kind: ConfigMap
    name: values
    targetPath: users[0].id
    valuesKey: number
  - kind: ConfigMap
    name: values
    targetPath: set.octal
    valuesKey: octal
  - kind: ConfigMap
    name: values
    targetPath: set.quoted
    valuesKey: quoted
  - kind: ConfigMap
    name: values
    targetPath: set.items
    valuesKey: items
  - kind: ConfigMap
    name: values
    targetPath: short[1]
    valuesKey: number
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    helm.toolkit.fluxcd.io/name: defaults
    helm.toolkit.fluxcd.io/namespace: apps
  name: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Cluster
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: defaults
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: defaults
    helm.toolkit.fluxcd.io/namespace: apps
  name: defaults
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: apps
  size: '1'
  values: '{"kept":"default","list":["a","b"],"size":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: defaults
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: defaults
    helm.toolkit.fluxcd.io/namespace: apps
  name: defaults-shop
  namespace: apps
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: defaults
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: defaults
    helm.toolkit.fluxcd.io/namespace: apps
  name: defaults
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    helm.sh/hook: pre-install
  labels:
    helm.toolkit.fluxcd.io/name: defaults
    helm.toolkit.fluxcd.io/namespace: apps
  name: defaults
  namespace: apps
spec:
  template:
    spec:
      containers:
      - image: web
        name: web
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    name: prod
  name: prod
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: prod-moved
    meta.helm.sh/release-namespace: prod
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: moved
    helm.toolkit.fluxcd.io/namespace: apps
  name: prod-moved
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: prod
  size: '1.2345678e+07'
  values: '{"list":["c"],"size":12345678}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: prod-moved
    meta.helm.sh/release-namespace: prod
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: moved
    helm.toolkit.fluxcd.io/namespace: apps
  name: prod-moved-shop
  namespace: prod
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: prod-moved
    meta.helm.sh/release-namespace: prod
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: moved
    helm.toolkit.fluxcd.io/namespace: apps
  name: prod-moved
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: 
      long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
    meta.helm.sh/release-namespace: long
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: 
      a-name-that-is-far-too-long-for-helm-to-take-as-it-is
    helm.toolkit.fluxcd.io/namespace: apps
  name: long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: long
  size: '1'
  values: '{"kept":"default","list":["a","b"],"size":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: 
      long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
    meta.helm.sh/release-namespace: long
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: 
      a-name-that-is-far-too-long-for-helm-to-take-as-it-is
    helm.toolkit.fluxcd.io/namespace: apps
  name: long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f-shop
  namespace: long
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: 
      long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
    meta.helm.sh/release-namespace: long
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: 
      a-name-that-is-far-too-long-for-helm-to-take-as-it-is
    helm.toolkit.fluxcd.io/namespace: apps
  name: long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    helm.sh/hook: test
  labels:
    helm.toolkit.fluxcd.io/name: 
      a-name-that-is-far-too-long-for-helm-to-take-as-it-is
    helm.toolkit.fluxcd.io/namespace: apps
  name: long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
  namespace: long
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    helm.sh/hook: pre-install
  labels:
    helm.toolkit.fluxcd.io/name: 
      a-name-that-is-far-too-long-for-helm-to-take-as-it-is
    helm.toolkit.fluxcd.io/namespace: apps
  name: long-a-name-that-is-far-too-long-for-hel-e0772aa82a2f
  namespace: long
spec:
  template:
    spec:
      containers:
      - image: web
        name: web
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: patched
    meta.helm.sh/release-namespace: apps
    note: common
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: post-rendered
    helm.toolkit.fluxcd.io/namespace: apps
    team: shop
  name: patched
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: apps
  size: '1'
  values: '{"kept":"default","list":["a","b"],"size":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: patched
    meta.helm.sh/release-namespace: apps
    note: common
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: post-rendered
    helm.toolkit.fluxcd.io/namespace: apps
    team: shop
  name: patched-shop
  namespace: apps
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: patched
    meta.helm.sh/release-namespace: apps
    note: common
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: post-rendered
    helm.toolkit.fluxcd.io/namespace: apps
    team: shop
  name: patched
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    helm.sh/hook: pre-install
    note: common
  labels:
    helm.toolkit.fluxcd.io/name: post-rendered
    helm.toolkit.fluxcd.io/namespace: apps
    team: shop
  name: patched
  namespace: apps
spec:
  backoffLimit: 1
  template:
    spec:
      containers:
      - image: first:2
        name: web
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: files
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: files
    helm.toolkit.fluxcd.io/namespace: apps
  name: files
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: apps
  size: '3'
  values: '{"nested":{"a":"base","b":"prod"},"size":3}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: files
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: files
    helm.toolkit.fluxcd.io/namespace: apps
  name: files-shop
  namespace: apps
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: files
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: files
    helm.toolkit.fluxcd.io/namespace: apps
  name: files
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: by-reference
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: by-reference
    helm.toolkit.fluxcd.io/namespace: apps
  name: by-reference
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: apps
  size: '1'
  values: '{"kept":"default","list":["a","b"],"size":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: by-reference
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: by-reference
    helm.toolkit.fluxcd.io/namespace: apps
  name: by-reference-shop
  namespace: apps
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: by-reference
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: by-reference
    helm.toolkit.fluxcd.io/namespace: apps
  name: by-reference
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: layered
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: layered
    helm.toolkit.fluxcd.io/namespace: apps
  name: layered
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: apps
  size: '2'
  values: '{"flag":true,"kept":"default","list":["x","w"],"nested":{"a":"first","b":"second","c":"inline"},"size":2}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: layered
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: layered
    helm.toolkit.fluxcd.io/namespace: apps
  name: layered-shop
  namespace: apps
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: layered
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: layered
    helm.toolkit.fluxcd.io/namespace: apps
  name: layered
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    meta.helm.sh/release-name: paths
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: paths
    helm.toolkit.fluxcd.io/namespace: apps
  name: paths
  namespace: kube-system
---
apiVersion: v1
data:
  namespace: apps
  size: '1'
  values: '{"first":{"wins":7},"kept":"default","later":{"loses":"inline"},"list":["a","b"],"set":{"items":["p","q"],"octal":"007","quoted":"true"},"short":["a"],"size":1,"top":"inline","users":[{"id":7,"name":"a"}]}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: paths
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: paths
    helm.toolkit.fluxcd.io/namespace: apps
  name: paths-shop
  namespace: apps
---
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    meta.helm.sh/release-name: paths
    meta.helm.sh/release-namespace: apps
  labels:
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: paths
    helm.toolkit.fluxcd.io/namespace: apps
  name: paths
