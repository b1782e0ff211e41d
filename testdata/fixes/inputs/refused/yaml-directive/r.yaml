%YAML 1.1
---
apiVersion: v1
kind: Secret
metadata:
  name: plain
