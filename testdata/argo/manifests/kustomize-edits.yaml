---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: kustomize-edits:/ConfigMap:edited/app-extra-v2-4h2mbtbbt6
    literal: $ARGOCD_APP_NAME
    owner: web
    quoted: q
    url: https://example.com/a,b
  labels:
    instance: kustomize-edits
    tier: front
  name: app-extra-v2-4h2mbtbbt6
  namespace: edited
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/tracking-id: kustomize-edits:apps/Deployment:edited/app-web-v2
    literal: $ARGOCD_APP_NAME
    owner: web
    quoted: q
    url: https://example.com/a,b
  labels:
    instance: kustomize-edits
    tier: front
  name: app-web-v2
  namespace: edited
spec:
  minReadySeconds: 9
  paused: true
  replicas: 5
  selector:
    matchLabels:
      app: web
      instance: kustomize-edits
  template:
    metadata:
      annotations:
        literal: $ARGOCD_APP_NAME
        owner: web
        quoted: q
        url: https://example.com/a,b
      labels:
        app: web
        instance: kustomize-edits
    spec:
      containers:
      - image: registry.example.com/web:kustomize-edits
        name: web
      - image: proxy:2.0
        name: proxy
      - image: other/agent@sha256:abc
        name: agent
