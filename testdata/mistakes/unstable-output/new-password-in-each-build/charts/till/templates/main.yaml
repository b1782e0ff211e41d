apiVersion: v1
kind: Secret
metadata:
  name: s
stringData: {key: {{ .Values.key | default (randAlphaNum 12) }}}
