apiVersion: v1
kind: Service
metadata:
  name: renamed
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    patched: "1.1"
  labels:
    tier: front
  name: web
spec:
  replicas: 2
  template:
    spec:
      containers:
      - image: proxy
        name: proxy
      - image: web
        name: web
