apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      initContainers:
      - {name: a, image: "tools/migrate:2"}
      containers:
      - {name: b, image: "web@sha256:0ff"}
      - {name: c, image: website}
      - {name: d, image: a-b}
---
apiVersion: example.com/v1
kind: Job
metadata:
  name: deep
spec:
  steps:
  - containers:
    - image: web:old
