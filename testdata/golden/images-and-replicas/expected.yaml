apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  template:
    spec:
      containers:
      - image: example.com:5000/web:1.10
        name: b
      - image: website
        name: c
      - image: a-b:dot-matches-any
        name: d
      initContainers:
      - image: tools/migrate@sha256:abc
        name: a
---
apiVersion: example.com/v1
kind: Job
metadata:
  name: deep
spec:
  steps:
  - containers:
    - image: example.com:5000/web:1.10
