apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  size: {{ .Values.replicaCount | quote }}
  {{- if .Values.metrics.enabled }}
  port: {{ .Values.metrics.port | quote }}
  {{- end }}
  labels: {{ toJson .Values.labels | quote }}
