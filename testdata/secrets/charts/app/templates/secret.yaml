apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  password: {{ .Values.password | b64enc }}
stringData:
  decoded: {{ .Values.encoded | b64dec | quote }}
  url: {{ tpl .Values.url . }}
  host: {{ (urlParse (tpl .Values.url .)).host }}
  json: {{ (mustFromJson .Values.json).key }}
  new: "{{ semverCompare ">0.1.0-0" .Values.version }}"
  {{- range .Values.users }}
  {{ .name }}: {{ .password | trunc 20 }}
  {{- end }}
  {{- toYaml .Values.extra | nindent 2 }}
