apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: a
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: b
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: web
  namespace: a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: web
  namespace: b
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  name: web
  namespace: a
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  name: web
  namespace: b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: a
spec:
  template:
    spec:
      containers:
      - env:
        - name: DB
          value: db.a.svc.cluster.local
        envFrom:
        - configMapRef:
            name: settings
        image: web:1
        name: web
      serviceAccountName: web
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: b
spec:
  template:
    spec:
      containers:
      - env:
        - name: DB
          value: db.b.svc.cluster.local
        envFrom:
        - configMapRef:
            name: settings
        image: web:1
        name: web
      serviceAccountName: web
