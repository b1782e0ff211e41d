apiVersion: v1
kind: ConfigMap
metadata:
  name: sized
data:
  size: {{ .Values.size | quote }}
