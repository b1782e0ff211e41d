apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "common.name" . }}
data:
  namespace: {{ .Release.Namespace }}
  values: {{ omit .Values "common" | toJson | quote }}
  size: {{ .Values.size | quote }}
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: {{ .Release.Name }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
  namespace: kube-system
