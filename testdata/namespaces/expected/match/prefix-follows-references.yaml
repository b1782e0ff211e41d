apiVersion: v1
kind: ServiceAccount
metadata:
  name: x-web
  namespace: prod
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: x-web
  namespace: prod
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: x-web
  namespace: prod
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  name: x-web
  namespace: prod
---
apiVersion: v1
kind: Secret
metadata:
  name: x-plain
  namespace: prod
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: x-web
  namespace: prod
spec:
  template:
    spec:
      containers:
      - env:
        - name: DB
          value: db.prod.svc.cluster.local
        envFrom:
        - configMapRef:
            name: settings
        image: web:1
        name: web
      serviceAccountName: x-web
