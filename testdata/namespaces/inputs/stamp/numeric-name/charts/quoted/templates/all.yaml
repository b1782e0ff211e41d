apiVersion: v1
kind: Service
metadata:
  name: front
  annotations:
    rendered-for: {{ .Release.Namespace | quote }}
