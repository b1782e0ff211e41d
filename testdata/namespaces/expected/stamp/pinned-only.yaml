apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: own
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web
  namespace: own
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: web
  namespace: own
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  name: web
  namespace: own
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: own
spec:
  template:
    spec:
      containers:
      - env:
        - name: DB
          value: db.own.svc.cluster.local
        envFrom:
        - configMapRef:
            name: settings
        image: web:1
        name: web
      serviceAccountName: web
