apiVersion: example.com/v1
kind: Backup
metadata: {name: nightly}
settings: {name: settings}
spec: {credentials: login}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
