apiVersion: v1
kind: Namespace
metadata:
  name: cdi
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: importer
  namespace: cdi
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    rendered-for: prod
  name: operator
  namespace: prod
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: auth-reader
  namespace: kube-system
subjects:
- kind: ServiceAccount
  name: operator
  namespace: prod
- kind: ServiceAccount
  name: default
  namespace: monitoring
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy
  namespace: default
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.local.example.com
spec:
  group: local.example.com
