# kustomize 5.7 moves this to the overlay's namespace, but leaves `default` in the address.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  database: {{ .Release.Name }}-db.{{ .Release.Namespace }}.svc:{{ .Values.port }}
