apiVersion: v1
kind: ConfigMap
metadata: {name: values, namespace: apps}
data:
  values.yaml: "{size: 2, nested: {a: first, b: first}, list: [x, w]}"
  number: "7"
  octal: "007"
  quoted: '"true"'
  items: "{p,q}"
---
apiVersion: v1
kind: Secret
metadata: {name: values, namespace: apps}
stringData:
  more.yaml: "{nested: {b: second, c: second}, flag: yes}"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: layered, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  install: {crds: Skip, disableHooks: true}
  valuesFrom:
  - {kind: ConfigMap, name: values}
  - {kind: Secret, name: values, valuesKey: more.yaml}
  - {kind: Secret, name: absent, optional: true}
  - {kind: Secret, name: values, valuesKey: absent, optional: true}
  values: {nested: {c: inline}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: paths, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  install: {crds: Skip, disableHooks: true}
  valuesFrom:
  - {kind: ConfigMap, name: values, valuesKey: number, targetPath: first.wins}
  - {kind: ConfigMap, name: values, valuesKey: number, targetPath: later.loses}
  - {kind: ConfigMap, name: values, valuesKey: number, targetPath: top}
  - {kind: ConfigMap, name: values, valuesKey: number, targetPath: "users[0].id"}
  - {kind: ConfigMap, name: values, valuesKey: octal, targetPath: set.octal}
  - {kind: ConfigMap, name: values, valuesKey: quoted, targetPath: set.quoted}
  - {kind: ConfigMap, name: values, valuesKey: items, targetPath: set.items}
  - {kind: ConfigMap, name: values, valuesKey: number, targetPath: "short[1]"}
  values:
    first: {wins: inline}
    later: {loses: inline}
    top: inline
    users: [{name: a}]
    short: [a]
