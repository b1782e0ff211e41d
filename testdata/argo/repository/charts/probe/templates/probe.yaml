apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  namespace: {{ .Release.Namespace }}
  values: {{ toJson .Values | quote }}
  {{- if .Values.showCapabilities }}
  kubeVersion: {{ .Capabilities.KubeVersion.Version }}
  hasWidgets: {{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}
  {{- end }}
