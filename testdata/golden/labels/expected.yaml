apiVersion: v1
kind: Service
metadata:
  annotations:
    owner: "yes"
  labels:
    app: web
    team: shop
    tier: "1"
    track: stable
  name: web
spec:
  selector:
    app: web
    track: stable
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    owner: "yes"
  labels:
    app: store
    team: shop
    tier: "1"
    track: stable
  name: web
spec:
  selector:
    matchLabels:
      app: store
      track: stable
  template:
    metadata:
      annotations:
        owner: "yes"
      labels:
        app: store
        team: shop
        track: stable
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    owner: "yes"
  labels:
    app: web
    team: shop
    tier: "1"
    track: stable
  name: report
spec:
  jobTemplate:
    metadata:
      annotations:
        owner: "yes"
      labels:
        app: web
        team: shop
        track: stable
    spec:
      template:
        metadata:
          annotations:
            owner: "yes"
          labels:
            app: web
            team: shop
            track: stable
