apiVersion: v1
kind: Pod
metadata:
  name: p
spec:
  containers:
  - image: redis:7-alpine
    name: c
