apiVersion: v1
kind: Namespace
metadata:
  name: cdi
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: operator
  annotations:
    rendered-for: {{ .Release.Namespace | quote }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: importer
  namespace: cdi
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy
  namespace: default
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: auth-reader
  namespace: kube-system
subjects:
- {kind: ServiceAccount, name: operator, namespace: {{ .Release.Namespace }}}
- {kind: ServiceAccount, name: default, namespace: monitoring}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.local.example.com
spec: {group: local.example.com}
