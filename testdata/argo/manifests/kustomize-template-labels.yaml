---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: kustomize-template-labels:apps/Deployment:shop/own-web
    owner: web
  labels:
    tier: back
  name: own-web
  namespace: shop
spec:
  minReadySeconds: 1
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      annotations:
        owner: web
      labels:
        app: web
        tier: back
    spec:
      containers:
      - image: registry.example.com/web:1.0
        name: web
      - image: registry.example.com/proxy:1.0
        name: proxy
      - image: agent
        name: agent
