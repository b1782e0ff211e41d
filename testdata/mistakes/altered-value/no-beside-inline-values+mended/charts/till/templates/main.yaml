---
apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  values: {{ toJson .Values | quote }}
