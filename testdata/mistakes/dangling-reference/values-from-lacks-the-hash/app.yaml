apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: till
spec:
  valuesFrom: [{kind: ConfigMap, name: settings}]
