apiVersion: v1
kind: Service
metadata:
  name: front
  namespace: {{ .Release.Namespace }}
  annotations:
    rendered-for: {{ .Release.Namespace | quote }}
