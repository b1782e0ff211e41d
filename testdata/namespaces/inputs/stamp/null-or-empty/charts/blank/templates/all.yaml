apiVersion: v1
kind: Secret
metadata:
  name: null-value
  namespace: {{ .Values.unset }}
---
apiVersion: v1
kind: Secret
metadata:
  name: empty-value
  namespace: ""
