apiVersion: v1
kind: Pod
metadata:
  name: p
spec:
  containers:
  - {name: c, image: 'redis:7'}
