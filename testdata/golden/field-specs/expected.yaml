apiVersion: v1
kind: ConfigMap
metadata:
  name: eu-settings
---
apiVersion: v1
kind: Secret
metadata:
  name: eu-login
---
apiVersion: example.com/v1
kind: Backup
metadata:
  name: nightly
settings:
  name: eu-settings
spec:
  credentials: eu-login
