apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    iam.gke.io/gcp-service-account: web@example.iam.gserviceaccount.com
  labels:
    validated-by: example
  name: web
  namespace: from-the-folder
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  labels:
    validated-by: example
  name: a-settings-z-4h2mbtbbt6
  namespace: from-the-folder
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    validated-by: example
  name: web
  namespace: kept
spec:
  containers:
  - image: web:2
    name: web
  path: /data/eu/web
  region:
    name: eu
