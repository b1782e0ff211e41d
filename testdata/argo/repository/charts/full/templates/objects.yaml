apiVersion: v1
kind: ConfigMap
metadata:
  name: twice
data: {which: first}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: twice
  namespace: {{ .Release.Namespace }}
  annotations:
    config.kubernetes.io/local-config: "true"
immutable: yes
data: {which: last}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reader
  namespace: {{ .Release.Namespace }}
---
apiVersion: v1
kind: Pod
metadata:
  name: test
  annotations: {helm.sh/hook: test}
