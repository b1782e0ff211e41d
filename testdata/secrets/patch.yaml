apiVersion: v1
kind: Secret
metadata:
  name: login
data:
  patched: dHIwdWI0ZG9y
