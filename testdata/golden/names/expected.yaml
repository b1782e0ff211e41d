apiVersion: v1
kind: Namespace
metadata:
  name: prod
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: eu-web-v2
  namespace: prod
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: eu-reader-v2
  namespace: prod
rules:
- resourceNames:
  - eu-settings-v2-t82mkhg8fd
  - other
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: eu-reader-v2
  namespace: prod
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: eu-reader-v2
subjects:
- kind: ServiceAccount
  name: eu-web-v2
  namespace: prod
- kind: ServiceAccount
  name: default
  namespace: prod
- kind: ServiceAccount
  name: web
  namespace: elsewhere
---
apiVersion: v1
data:
  mode: fast
kind: ConfigMap
metadata:
  name: eu-settings-v2-t82mkhg8fd
  namespace: prod
---
apiVersion: v1
kind: Service
metadata:
  name: eu-web-v2
  namespace: prod
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: eu-web-v2
  namespace: prod
spec:
  template:
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: eu-settings-v2-t82mkhg8fd
        - secretRef:
            name: not-in-the-build
        name: web
      serviceAccountName: eu-web-v2
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.example.com
spec:
  service:
    name: eu-web-v2
    namespace: prod
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: eu-web-v2
webhooks:
- clientConfig:
    service:
      name: eu-web-v2
      namespace: prod
