apiVersion: example.com/v1
kind: Job
metadata:
  name: j
spec:
  seed: 9007199254740993
