---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: kustomize-forced:apps/Deployment:shop/own-web
    owner: shop
  labels:
    tier: back
  name: own-web
  namespace: shop
spec:
  minReadySeconds: 1
  replicas: 0
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      annotations:
        owner: shop
      labels:
        app: web
    spec:
      containers:
      - image: registry.example.com/web:1.0
        name: web
      - image: registry.example.com/proxy:1.0
        name: proxy
      - image: agent
        name: agent
