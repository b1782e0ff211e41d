apiVersion: v1
kind: ConfigMap
metadata:
  name: cache
data:
  v: {{ toJson .Values.limits | quote }}
