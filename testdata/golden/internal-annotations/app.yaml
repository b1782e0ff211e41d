apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  volumes:
  - configMap: {name: old-name}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    internal.config.kubernetes.io/needsHashSuffix: enabled
    internal.config.kubernetes.io/previousKinds: ConfigMap
    internal.config.kubernetes.io/previousNames: old-name
    internal.config.kubernetes.io/previousNamespaces: default
data: {a: b}
